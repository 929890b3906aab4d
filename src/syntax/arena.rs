//! Memory for a process that parses one text after another: taken in order, and given back all at once.
//!
//! Allocating and freeing a tree node by node is a tenth of parsing it. What does not fit in the region comes from the
//! usual allocator, so a large text or a long recovery from errors needs no more memory than it would without.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use tree_sitter::Tree;

/// Enough for about 300 KB of code.
const REGION_BYTES: usize = 16 << 20;
/// Each block has its size in front, in as many bytes as `malloc` aligns to.
const HEADER: usize = 16;

struct Region {
    start: Cell<*mut u8>,
    used: Cell<usize>,
    has_overflowed: Cell<bool>,
}

thread_local! {
    static REGION: Region =
        const { Region { start: Cell::new(ptr::null_mut()), used: Cell::new(0), has_overflowed: Cell::new(false) } };
}

/// Proof that tree-sitter allocates from this thread's region.
pub struct Arena(std::marker::PhantomData<*const ()>);

impl Arena {
    /// # Safety
    ///
    /// Tree-sitter must have allocated nothing yet, and from now on only this thread may use it.
    pub unsafe fn install() -> Arena {
        // SAFETY: the size is not zero. The region lasts as long as the process.
        let start = unsafe { outside(REGION_BYTES) };
        REGION.with(|region| region.start.set(start));
        // SAFETY: the four work together, and the caller vouches that no block of another allocator exists.
        unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free })) };
        Arena(std::marker::PhantomData)
    }

    /// Spares the owner of `tree` from freeing it node by node, if `clear` will take all of it.
    pub fn adopt(&self, tree: &Tree) {
        let shared = tree.clone();
        if !REGION.with(|region| region.has_overflowed.get()) {
            std::mem::forget(shared);
        }
    }

    /// # Safety
    ///
    /// No parser, tree or cursor may be left.
    pub unsafe fn clear(&mut self) {
        REGION.with(|region| {
            region.used.set(0);
            region.has_overflowed.set(false);
        });
    }
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.saturating_add(HEADER), HEADER).unwrap_or_else(|_| std::process::abort())
}

/// A block from the usual allocator, at its header. Tree-sitter takes no failure, so that ends the process.
unsafe fn outside(size: usize) -> *mut u8 {
    // SAFETY: the layout is never empty.
    let block = unsafe { alloc::alloc(layout(size)) };
    if block.is_null() { alloc::handle_alloc_error(layout(size)) } else { block }
}

/// `data` must have come from `malloc`.
unsafe fn header_of(data: *mut c_void) -> (*mut u8, usize) {
    // SAFETY: `malloc` wrote the size there.
    unsafe { (data.cast::<u8>().sub(HEADER), data.cast::<usize>().byte_sub(HEADER).read()) }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    REGION.with(|region| {
        let used = region.used.get();
        // SAFETY: the region is a header longer than `REGION_BYTES`, and `used` is a multiple of the alignment.
        unsafe {
            let block = if size < REGION_BYTES.saturating_sub(used) {
                region.used.set(used + HEADER + size.next_multiple_of(HEADER));
                region.start.get().add(used)
            } else {
                region.has_overflowed.set(true);
                outside(size)
            };
            block.cast::<usize>().write(size);
            block.add(HEADER).cast()
        }
    })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let size = count.saturating_mul(size);
    // SAFETY: the new block has this size.
    unsafe {
        let data = malloc(size);
        data.write_bytes(0, size);
        data
    }
}

unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: `old` is null or a live block of ours, and both blocks have room for what is copied.
    unsafe {
        let new = malloc(size);
        if !old.is_null() {
            ptr::copy_nonoverlapping(old.cast::<u8>(), new.cast(), header_of(old).1.min(size));
            free(old);
        }
        new
    }
}

unsafe extern "C" fn free(data: *mut c_void) {
    let offset = REGION.with(|region| data.addr().wrapping_sub(region.start.get().addr()));
    if offset > REGION_BYTES + HEADER && !data.is_null() {
        // SAFETY: a block outside the region came from `outside`, with the size in its header.
        unsafe {
            let (block, size) = header_of(data);
            alloc::dealloc(block, layout(size));
        }
    }
}
