//! The standard allocator grows the memory by 64 kB at a time. Each time, the browser updates every compiled
//! module and may collect its garbage, which took a fifth of a test run. This one has it grow in strides.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::hint::black_box;

/// Pages that are never touched cost no memory.
const STRIDE_BYTES: usize = 16 << 20;

struct Striding;

#[global_allocator]
static ALLOCATOR: Striding = Striding;

#[inline]
fn with_room_after(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let pages = memory_size(0);
    let allocated = allocate();
    if memory_size(0) != pages {
        make_room();
    }
    allocated
}

#[cold]
fn make_room() {
    let stride = Layout::new::<[u8; STRIDE_BYTES]>();
    // SAFETY: the layout is not empty, and the block is given back as it came.
    unsafe {
        let block = black_box(System.alloc(stride));
        if !block.is_null() {
            System.dealloc(block, stride);
        }
    }
}

// SAFETY: each call is passed on unchanged.
unsafe impl GlobalAlloc for Striding {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_room_after(|| unsafe { System.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_room_after(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
