//! Code that is built for more than one processor.

pub(crate) use macro_rules_attribute::apply;

/// `#[apply(multiversioned)]` builds a function twice, for AVX2 with the bit instructions and for
/// any processor, and picks at run time. What it calls must be inlined to get the same
/// instructions.
macro_rules! multiversioned {
    ($($function:tt)*) => {
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
        $($function)*
    };
}
pub(crate) use multiversioned;

pub(crate) const THREAD_LIMIT: usize = 1024;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
