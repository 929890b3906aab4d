//! Nested regions of a text, and the innermost one at an offset.

use std::cmp::Reverse;

use super::MAX_DEPTH;
use crate::text::Span;

pub struct Region<T> {
    pub span: Span,
    pub parent: Option<usize>,
    pub data: T,
}

pub struct Regions<T> {
    /// Sorted by start, outer ones first.
    pub list: Vec<Region<T>>,
}

impl<T> Regions<T> {
    /// Those nested too deeply are dropped, which keeps every walk outwards short.
    pub fn new(mut regions: Vec<(Span, T)>) -> Regions<T> {
        regions.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        let (mut list, mut open) = (Vec::<Region<T>>::with_capacity(regions.len()), Vec::<usize>::new());
        for (span, data) in regions {
            while open.pop_if(|last| !list[*last].span.covers(span)).is_some() {}
            if open.len() < MAX_DEPTH as usize {
                list.push(Region { span, parent: open.last().copied(), data });
                open.push(list.len() - 1);
            }
        }
        Regions { list }
    }

    pub fn outwards(&self, from: Option<usize>) -> impl Iterator<Item = (usize, &Region<T>)> {
        std::iter::successors(from, |&index| self.list[index].parent).map(|index| (index, &self.list[index]))
    }

    /// The regions that cover `span`, innermost first.
    pub fn around(&self, span: Span) -> impl Iterator<Item = (usize, &Region<T>)> {
        let last_started = self.list.partition_point(|region| region.span.start <= span.start).checked_sub(1);
        self.outwards(last_started).skip_while(move |(_, region)| !region.span.covers(span))
    }
}
