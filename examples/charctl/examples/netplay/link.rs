//! One direction of a bad network, simulated in memory.

use charctl_cli::random::Random;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// In ticks: 150 ms, and up to 50 ms more.
pub(crate) const DELAY: u64 = 9;
pub(crate) const JITTER: u64 = 3;
const LOSS: f64 = 0.05;

/// Delays, reorders and loses packets.
pub(crate) struct Link {
    random: Random,
    /// Each with the time at which it arrives.
    in_flight: Vec<(u64, Vec<u8>)>,
}

impl Link {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            in_flight: Vec::new(),
        }
    }

    pub(crate) fn send(&mut self, now: u64, message: &impl Serialize) -> postcard::Result<()> {
        if !self.random.chance(LOSS) {
            let jitter = self.random.below(JITTER as usize + 1) as u64;
            (self.in_flight).push((now + DELAY + jitter, postcard::to_allocvec(message)?));
        }
        Ok(())
    }

    pub(crate) fn receive<M: DeserializeOwned>(&mut self, now: u64) -> postcard::Result<Vec<M>> {
        let arrived = self.in_flight.extract_if(.., |(due, _)| *due <= now);
        arrived
            .map(|(_, bytes)| postcard::from_bytes(&bytes))
            .collect()
    }
}
