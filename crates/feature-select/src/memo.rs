//! The scores of recent masks, shared between threads.

use std::collections::HashMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Locked while its score is computed, so that a second thread waits for the first.
type Entry = Arc<Mutex<Option<usize>>>;
type Generation = HashMap<Box<[u8]>, Entry>;

/// Roughly what an entry takes besides its key.
const OVERHEAD: usize = 120;

/// When the young generation is full it becomes the old one, and the old one is forgotten.
#[derive(Debug)]
pub struct Memo {
    generations: Mutex<[Generation; 2]>,
    capacity: usize,
}

impl Memo {
    pub fn new(features: usize, bytes: usize) -> Self {
        Self { generations: Mutex::default(), capacity: bytes / 2 / (OVERHEAD + features / 8) }
    }

    /// The remembered score, or else that of `compute`. A failure is not remembered.
    pub fn get_or<E>(
        &self,
        mask: &[bool],
        compute: impl FnOnce() -> Result<usize, E>,
    ) -> Result<usize, E> {
        let entry = self.entry(mask);
        let mut score = lock(&entry);
        if let Some(known) = *score {
            return Ok(known);
        }
        let computed = compute()?;
        *score = Some(computed);
        Ok(computed)
    }

    fn entry(&self, mask: &[bool]) -> Entry {
        let pack = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        let key: Box<[u8]> = mask.chunks(8).map(pack).collect();
        let [young, old] = &mut *lock(&self.generations);
        if let Some(entry) = young.get(&key) {
            return Arc::clone(entry);
        }
        let entry = old.remove(&key).unwrap_or_default();
        if young.len() >= self.capacity {
            *old = mem::take(young);
        }
        young.insert(key, Arc::clone(&entry));
        entry
    }
}

/// A panic leaves no value half written, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    fn mask(number: usize) -> Vec<bool> {
        (0..70).map(|bit| bit >= 60 && number >> (bit - 60) & 1 == 1).collect()
    }

    #[test]
    fn threads_compute_each_mask_once() {
        let memo = Memo::new(70, 1 << 20);
        let calls = AtomicUsize::new(0);
        let start = Barrier::new(4);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    start.wait();
                    for number in 0..50 {
                        let compute = || {
                            calls.fetch_add(1, Ordering::Relaxed);
                            std::thread::yield_now();
                            Ok::<_, ()>(number)
                        };
                        assert_eq!(memo.get_or(&mask(number), compute), Ok(number));
                    }
                });
            }
        });
        assert_eq!(calls.into_inner(), 50);
    }

    #[test]
    fn forgets_failures_and_the_least_recent() {
        let memo = Memo::new(70, 20 * OVERHEAD);
        assert_eq!(memo.get_or(&mask(0), || Err(())), Err(()));
        assert_eq!(memo.get_or(&mask(0), || Ok::<_, ()>(7)), Ok(7));
        for number in 1..100 {
            assert_eq!(memo.get_or(&mask(number), || Ok::<_, ()>(number)), Ok(number));
            assert_eq!(memo.get_or(&mask(0), || Err(())), Ok(7));
        }
        assert_eq!(memo.get_or(&mask(1), || Err(())), Err(()));
    }
}
