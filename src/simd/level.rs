//! Run-time detection and dispatch.

use super::Kernel;
use super::portable::Portable;

/// An instruction set that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Level(Backend);

#[derive(Clone, Copy, Debug)]
enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Sse4(pulp::x86::V2),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    Portable,
}

/// A level was asked for that this CPU does not have.
#[derive(Debug, thiserror::Error)]
#[error("this CPU does not have that level; it has {available}")]
pub struct UnusableLevel {
    available: String,
}

impl Level {
    /// Every level of this CPU, the fastest first. The last is plain Rust. It shares the name
    /// `baseline` with SSE4.2, so that name gives it only on a CPU that lacks SSE4.2.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V2::try_new().map(Backend::Sse4),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Backend::Neon),
            Some(Backend::Portable),
        ];
        backends.into_iter().flatten().map(Self)
    }

    /// The fastest level of this CPU.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Backend::Portable))
    }

    /// The level with this name, or the fastest for `auto`.
    pub fn named(name: &str) -> Result<Self, UnusableLevel> {
        Self::available().find(|level| name == "auto" || name == level.name()).ok_or_else(|| {
            let mut names: Vec<_> = Self::available().map(Self::name).collect();
            names.dedup();
            UnusableLevel { available: names.join(", ") }
        })
    }

    /// The name that `--simd` takes.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Backend::Sse4(_) => "baseline",
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => "neon",
            Backend::Portable => "baseline",
        }
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(simd) => simd.vectorize(Call(kernel, simd)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(simd) => simd.vectorize(Call(kernel, simd)),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse4(simd) => simd.vectorize(Call(kernel, simd)),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(simd) => simd.vectorize(Call(kernel, simd)),
            Backend::Portable => pulp::NullaryFnOnce::call(Call(kernel, Portable)),
        }
    }

    /// The same for a kernel that takes long to compile. SSE4.2 would gain it little, so that level gets the plain code.
    #[cfg(feature = "model")]
    pub(crate) fn run_large<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(simd) => simd.vectorize(Call(kernel, simd)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(simd) => simd.vectorize(Call(kernel, simd)),
            _ => pulp::NullaryFnOnce::call(Call(kernel, Portable)),
        }
    }
}

/// Stands in for a closure, which could not be made to inline.
struct Call<K, S>(K, S);

impl<K: Kernel, S: super::Simd> pulp::NullaryFnOnce for Call<K, S> {
    type Output = K::Output;

    #[inline(always)]
    fn call(self) -> K::Output {
        self.0.run(self.1)
    }
}
