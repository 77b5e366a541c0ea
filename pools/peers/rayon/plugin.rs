//! Rayon's `ThreadPool`, and an example of a plug-in in Rust. `pools/plugin.h` says what each
//! function must do, and what it may assume of its arguments.

use libc::{c_char, c_int, c_uint, c_void};
use rayon::prelude::*;
use std::ffi::CString;
use std::thread::{Builder, JoinHandle};
use std::{mem, ptr};

/// A task's `void *`, which poolbench lets any thread use.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Arg(*mut c_void);
unsafe impl Send for Arg {}
unsafe impl Sync for Arg {}

type Task = extern "C" fn(Arg);
type Body = extern "C" fn(Arg, u64, u64);

pub struct Pool {
    rayon: rayon::ThreadPool,
    /// poolbench_destroy joins these threads, because dropping a Rayon pool does not.
    threads: Vec<JoinHandle<()>>,
}

extern "C" {
    // Older versions of the libc crate lack this function.
    fn pthread_attr_getstacksize(from: *const libc::pthread_attr_t, size: *mut usize) -> c_int;
}

/// Returns the system's default stack size, which the other pools use. Rust's default is 2 MiB.
fn default_stack_size() -> usize {
    let mut size = 0;
    // SAFETY: the attributes are initialised before they are read.
    unsafe {
        let mut attributes = mem::zeroed();
        libc::pthread_attr_init(&mut attributes);
        pthread_attr_getstacksize(&attributes, &mut size);
        libc::pthread_attr_destroy(&mut attributes);
    }
    size
}

#[no_mangle]
pub extern "C" fn poolbench_create(workers: c_int) -> Option<Box<Pool>> {
    let mut threads = Vec::new();
    let rayon = rayon::ThreadPoolBuilder::new()
        .num_threads(workers as usize)
        .spawn_handler(|worker| {
            let builder = Builder::new().stack_size(default_stack_size());
            threads.push(builder.spawn(|| worker.run())?);
            Ok(())
        })
        .build()
        .ok()?;
    Some(Box::new(Pool { rayon, threads }))
}

#[no_mangle]
pub extern "C" fn poolbench_execute(pool: &Pool, task: Task, arg: Arg) -> c_int {
    pool.rayon.spawn(move || task(arg));
    0
}

#[no_mangle]
pub extern "C" fn poolbench_join(_pool: &Pool, a: Task, a_arg: Arg, b: Task, b_arg: Arg) {
    rayon::join(move || a(a_arg), move || b(b_arg));
}

#[no_mangle]
pub extern "C" fn poolbench_for(pool: &Pool, count: u64, grain: u64, body: Body, arg: Arg) {
    let pieces = ((count - 1) / grain + 1) as usize;
    pool.rayon.install(|| {
        (0..pieces).into_par_iter().for_each(|index| {
            let begin = index as u64 * grain;
            body(arg, begin, begin + grain.min(count - begin));
        })
    });
}

#[no_mangle]
pub extern "C" fn poolbench_destroy(pool: Box<Pool>) {
    drop(pool.rayon); // Rayon's threads end once every task has run.
    for thread in pool.threads {
        thread.join().expect("a worker panicked");
    }
}

/// Version 2 of `struct poolbench_description`.
#[repr(C)]
pub struct Description {
    version: c_int,
    name: *const c_char,
    summary: *const c_char,
    traits: c_uint,
    max_workers: c_int,
    capacity: c_int,
    keys: *const c_void,
    configure: *const c_void,
    counters: *const c_void,
    read_counter: *const c_void,
    library: *const c_char,
}

/// Returns a crate's version from this build's lock file, because Rayon cannot report its own.
fn version_of(name: &str) -> &'static str {
    let entry = format!("name = \"{name}\"\nversion = \"");
    let rest = include_str!("Cargo.lock").split(&entry).nth(1);
    rest.and_then(|text| text.split('"').next()).unwrap_or("?")
}

fn leak(text: &str) -> *const c_char {
    CString::new(text).unwrap_or_default().into_raw()
}

#[no_mangle]
pub extern "C" fn poolbench_describe(_version: c_int) -> Box<Description> {
    let (rayon, core) = (version_of("rayon"), version_of("rayon-core"));
    Box::new(Description {
        version: 2,
        name: ptr::null(),
        summary: leak("Rayon's ThreadPool"),
        traits: 0,
        max_workers: rayon::max_num_threads() as c_int,
        capacity: 0,
        keys: ptr::null(),
        configure: ptr::null(),
        counters: ptr::null(),
        read_counter: ptr::null(),
        library: leak(&format!("rayon {rayon}, rayon-core {core}")),
    })
}
