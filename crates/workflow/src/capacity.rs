//! How many workers a machine can carry.

/// A worker takes up to half a gigabyte until its heap grows, and the rest of the machine needs as much again.
const GIGABYTES_PER_WORKER: f64 = 1.0;

/// Only some browsers tell the memory. Where one does not, so much is assumed, or half a gigabyte for each processor.
const LEAST_ASSUMED_GIGABYTES: f64 = 4.0;

/// One worker for each processor, as far as the memory allows.
pub fn workers_for(processors: usize, gigabytes: Option<f64>) -> usize {
    let assumed = LEAST_ASSUMED_GIGABYTES.max(processors as f64 / 2.0);
    let with_room = (gigabytes.unwrap_or(assumed) / GIGABYTES_PER_WORKER) as usize;
    processors.min(with_room).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scarcer_of_processors_and_memory_decides() {
        assert_eq!(workers_for(2, Some(8.0)), 2);
        assert_eq!(workers_for(16, Some(32.0)), 16);
        assert_eq!(workers_for(8, Some(2.0)), 2);
        assert_eq!(workers_for(4, Some(0.5)), 1);
        assert_eq!(workers_for(0, None), 1);
        assert_eq!(workers_for(6, None), 4);
        assert_eq!(workers_for(24, None), 12);
    }
}
