// SPDX-License-Identifier: GPL-2.0-or-later
//! A generic method in a module, for tests of Rust's two manglings.

mod garden {
    pub struct Bed<T>(pub T);

    impl<T: Copy> Bed<T> {
        #[inline(never)]
        pub fn water(&self) -> T {
            std::hint::black_box(self.0)
        }
    }
}

fn main() {
    std::process::exit(garden::Bed(0).water());
}
