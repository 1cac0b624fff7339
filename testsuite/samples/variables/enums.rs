// SPDX-License-Identifier: GPL-2.0-or-later
// Enums with a tag, with a niche and without fields, and a generic method.
#![allow(dead_code)]
use std::hint::black_box;

pub enum Colour { Red, Green }
pub enum Shape { Dot, Line(i32), Area { width: u8, height: u64 } }
pub struct Stack<T>(T);

impl<T> Stack<T> {
    #[inline(never)]
    pub fn push(&self, _item: T) {}
}

#[inline(never)]
pub fn draw(shape: Shape, colour: Colour, flag: Option<bool>, pair: (u32, u32)) {
    black_box((&shape, &colour, &flag, &pair));
}

fn main() {
    draw(Shape::Line(-4), Colour::Green, Some(true), (1, 2));
    draw(Shape::Area { width: 2, height: 3 }, Colour::Red, None, (3, 4));
    Stack(1u32).push(2);
    Stack(1i8).push(2);
}
