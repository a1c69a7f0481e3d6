//! Chooses features on some rows of a table: by tests and then a search, or by a search alone.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use feature_select::{
    Folds, Scorer, Screening, Svm, Table, balanced_sample, screen, stratified_sample,
};
use itertools::Itertools;
use landscape::Fault;
use lanes::Seed;
use rayon::prelude::*;
use swarm_core::masks::{self, Counted};
use swarm_core::{Record, View};

use super::recorder::Recorder;
use super::runnable::{Context, ReadyCell, task};
use crate::Result;
use crate::experiment::{Method, Scoring};
use crate::store::{Evidence, Selection};

/// The steps in which one choice moves the progress bar.
pub const CHOICE_WORK: u64 = 100;

/// A search cannot thin out more open features than this, so they all stay.
const MOST_OPEN: usize = 64;
/// The accuracy that an open feature must earn.
const PRICE: f64 = 0.005;
/// Standard errors by which a search must beat what the tests propose, as its best is lucky.
const CLEAR_LEAD: f64 = 2.0;

/// Its caches serve every run.
pub struct Chooser {
    table: Arc<Table>,
    pub rows: Vec<usize>,
    /// Sees a sample of `rows`.
    scorer: Scorer,
    method: Method,
    max_features: Option<usize>,
    screening: Mutex<Option<Arc<Screening>>>,
}

pub struct Choice {
    pub mask: Vec<bool>,
    pub selection: Selection,
    /// None if no search was needed.
    pub record: Option<Record>,
}

/// What a search found.
struct Searched {
    record: Record,
    mask: Vec<bool>,
    curve: Vec<f64>,
}

/// The masks that a search can reach.
struct Space<'a> {
    /// The features that every mask has.
    settled: Vec<bool>,
    /// The feature of each of the search's bits.
    open: &'a [usize],
    /// The points that each of those costs.
    price: usize,
}

impl Chooser {
    pub fn new(
        table: &Arc<Table>,
        rows: Vec<usize>,
        scoring: &Scoring,
        svm: Svm,
        seed: u64,
    ) -> Result<Self> {
        let sample = if scoring.is_balanced(table) { balanced_sample } else { stratified_sample };
        let sample = sample(table, &rows, scoring.sample, Seed(seed).named("sample"));
        let folds = Folds::new(table, &sample, scoring.folds, scoring.fold_order(seed))?;
        Ok(Self {
            table: table.clone(),
            rows,
            scorer: Scorer::new(table, folds, svm),
            method: scoring.method,
            max_features: scoring.max_features,
            screening: Mutex::default(),
        })
    }

    pub fn choose(&self, cell: &ReadyCell, seed: Seed, context: Context<'_>) -> Result<Choice> {
        let features = self.table.features().len();
        if self.method == Method::Search {
            let open = (0..features).collect_vec();
            let space = Space { settled: vec![false; features], open: &open, price: 0 };
            let searched = self.search(&space, cell, seed, context)?;
            return self.choice(searched.mask.clone(), Some(searched), context);
        }

        let screening = self.screening(context)?;
        let mut mask = screening.mask.clone();
        self.limit(&mut mask, context)?;
        let mut sure = screening.order[..screening.sure].to_vec();
        let mut searched = None;
        if (2..=MOST_OPEN).contains(&screening.open.len()) {
            let mut settled = screening.mask.clone();
            screening.open.iter().for_each(|&feature| settled[feature] = false);
            let price = (PRICE / self.scorer.accuracy(1)).round() as usize;
            let space = Space { settled, open: &screening.open, price };
            let found = searched.insert(self.search(&space, cell, seed, context)?);
            if self.scorer.lead(&found.mask, &mask, context.stop)? > CLEAR_LEAD {
                mask.clone_from(&found.mask);
                sure.extend(&screening.open);
            }
        } else {
            context.done.fetch_add(CHOICE_WORK, Ordering::Relaxed);
        }
        let evidence = mask.iter().positions(|&on| on).map(|feature| Evidence {
            importance: screening.importance[feature],
            is_sure: sure.contains(&feature),
        });
        let evidence = evidence.collect();
        let mut choice = self.choice(mask, searched, context)?;
        choice.selection.evidence = evidence;
        Ok(choice)
    }

    fn choice(
        &self,
        mask: Vec<bool>,
        searched: Option<Searched>,
        context: Context<'_>,
    ) -> Result<Choice> {
        let (record, curve) = searched.map(|searched| (searched.record, searched.curve)).unzip();
        let selection = Selection {
            accuracy: self.scorer.accuracy(self.scorer.score(&mask, context.stop)?),
            mask: mask.iter().map(|&bit| if bit { '1' } else { '0' }).collect(),
            accuracy_curve: curve.unwrap_or_default(),
            evidence: Vec::new(),
            nested: None,
        };
        Ok(Choice { mask, selection, record })
    }

    /// It starts no threads, so a run that waits for it here cannot be the one that holds the lock.
    fn screening(&self, context: Context<'_>) -> Result<Arc<Screening>> {
        let mut known = self.screening.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = &*known {
            return Ok(known.clone());
        }
        let screening = screen(&self.table, &self.rows, &self.scorer, context.stop)?;
        Ok(known.insert(screening.into()).clone())
    }

    fn limit(&self, mask: &mut [bool], context: Context<'_>) -> Result<()> {
        if let Some(most) = self.max_features {
            self.screening(context)?.limit(mask, most);
        }
        Ok(())
    }

    fn search(
        &self,
        space: &Space<'_>,
        cell: &ReadyCell,
        seed: Seed,
        context: Context<'_>,
    ) -> Result<Searched> {
        let mask_of = |bits: &[bool]| -> Result<Vec<bool>> {
            let mut mask = space.settled.clone();
            space.open.iter().zip(bits).for_each(|(&feature, &bit)| mask[feature] = bit);
            self.limit(&mut mask, context)?;
            Ok(mask)
        };
        let counted = Counted(|all_bits: &[Vec<bool>]| -> Result<Vec<usize>, Fault> {
            let masks: Vec<_> = all_bits.iter().map(|bits| mask_of(bits)).try_collect()?;
            let count = |mask: &Vec<bool>| {
                let cost =
                    space.price * space.open.iter().filter(|&&feature| mask[feature]).count();
                self.scorer.score(mask, context.stop).map(|score| score.saturating_sub(cost))
            };
            Ok(masks.par_iter().with_max_len(1).map(count).collect::<Result<_, _>>()?)
        });
        let domain = masks::domain(space.open.len());
        let task = task(&counted, &domain, cell.limits, context);
        let mut recorder = Recorder::new(cell.limits);
        let mut reported = 0;
        let mut observe = |view: &View<'_>| {
            let last = task.last_iteration(view.positions.layout.count);
            let done = match view.next_evaluations {
                Some(_) => (CHOICE_WORK * view.iteration / (last + 1)).clamp(reported, CHOICE_WORK),
                None => CHOICE_WORK,
            };
            context.done.fetch_add(done - reported, Ordering::Relaxed);
            reported = done;
            if cell.curves {
                recorder.observe(view);
            }
        };
        let record = task.run(&*cell.optimiser, seed, Some(&mut observe))?;
        let accuracy = |value| self.scorer.accuracy(masks::count_of(value));
        Ok(Searched {
            mask: mask_of(&masks::mask_at(record.position.iter().copied()))?,
            curve: recorder.best.into_iter().map(accuracy).collect(),
            record,
        })
    }
}
