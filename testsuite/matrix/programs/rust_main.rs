// SPDX-License-Identifier: GPL-2.0-or-later
// The matrix's Rust program.
use std::hint::black_box;

// Not atomic, because the kernel cannot probe an instruction with a lock prefix.
static mut CALLS: [usize; 3] = [0; 3];

pub struct Cart {
    items: u32,
    price: i64,
}

impl Cart {
    #[inline(never)]
    pub fn probed_total(&self, discount: i64) -> i64 {
        let gross = self.price * black_box(self.items) as i64;
        unsafe { CALLS[0] += 1 };
        black_box(gross) - discount
    }
}

#[inline(never)]
pub fn probed_pick<T: PartialOrd>(left: T, right: T) -> T {
    unsafe { CALLS[1] += 1 };
    if black_box(left > right) { left } else { right }
}

#[inline(never)]
pub fn probed_facts(cart: &Cart, coupon: &Option<u32>) -> i64 {
    unsafe { CALLS[2] += 1 };
    black_box(cart).price + black_box(coupon).unwrap_or(0) as i64
}

fn main() {
    let cart = Cart { items: 3, price: -40 };
    black_box(black_box(&cart).probed_total(black_box(5)));
    black_box(black_box(&cart).probed_total(black_box(-6)));
    black_box(probed_pick(black_box(1u32), black_box(2u32)));
    black_box(probed_pick(black_box(2.5f64), black_box(0.5f64)));
    println!("fact result {}", probed_facts(black_box(&cart), black_box(&Some(33))));
    println!("fact coupon {{.Some={{.__0=33}}}}\nfact items {}", cart.items);
    for (name, calls) in ["total", "pick", "facts"].iter().zip(unsafe { CALLS }) {
        println!("calls {} {}", name, calls);
    }
}
