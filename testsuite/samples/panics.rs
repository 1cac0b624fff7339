// SPDX-License-Identifier: GPL-2.0-or-later
// Panics through a function that has something to drop.
struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        println!("dropped");
    }
}

#[inline(never)]
fn halve(n: u32) -> u32 {
    let _guard = Guard;
    assert!(n % 2 == 0);
    n / 2
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    for n in 0..4 {
        println!("{:?}", std::panic::catch_unwind(|| halve(n)).ok());
    }
}
