use super::portable::Portable;
use super::*;
use proptest::prelude::*;

#[derive(Clone, Copy)]
struct EveryOperation {
    a: [u16; LANES],
    b: [u16; LANES],
    low: i16,
    band: i16,
}

impl Kernel for EveryOperation {
    type Output = (Vec<[u16; LANES]>, u64, Vec<u64>, Vec<u16>);

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (a, b) = (simd.load(&self.a), simd.load(&self.b));
        let masked = |lanes: [u16; LANES], mask: u16| simd.load(&lanes.map(|lane| lane & mask));
        let vectors = [
            simd.xor(a, b),
            simd.xor3(a, b, simd.add(a, b)),
            simd.mul_fraction(a, masked(self.b, 0x7fff)),
            simd.or(a, b),
            simd.add_words(a, b),
            simd.shift_words_left(a, 17),
            simd.rotate_words_left(a, 23),
            simd.add(a, b),
            simd.sub(a, b),
            simd.sub_saturating(a, b),
            simd.min(a, b),
            simd.mul_low(a, b),
            simd.mul_high(a, b),
            simd.mul_high_signed(a, b),
        ];
        let small = masked(self.a, 0x41ff);
        let (low, high) = simd.below(small, self.low, self.low + self.band);
        let (mut words, mut lanes) = ([0; WORDS], [0; LANES]);
        let kept_words = simd.keep_words(a, b, 9_000, &mut words);
        let kept_lanes = simd.keep_nonzero(masked(self.a, 0x8001), &mut lanes);
        (
            vectors.map(bytemuck::cast).to_vec(),
            simd.in_lane_order(u64::from(low) | u64::from(high) << 32),
            words[..kept_words].to_vec(),
            lanes[..kept_lanes].to_vec(),
        )
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(500))]

    #[test]
    fn every_level_does_what_plain_rust_does(a: [u16; LANES], b: [u16; LANES], low in 0..512_i16, band in 0..=WIDEST_BAND) {
        let operations = EveryOperation { a, b, low, band };
        for level in Level::available() {
            prop_assert_eq!(level.run(operations), operations.run(Portable), "{}", level.name());
        }
    }
}

#[test]
fn a_level_that_the_cpu_lacks_is_refused_with_those_it_has() {
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert!(Level::named(lacking).unwrap_err().to_string().contains("baseline"));
    assert_eq!(Level::named("auto").unwrap().name(), Level::best().name());
}
