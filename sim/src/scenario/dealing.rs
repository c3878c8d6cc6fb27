//! Dealing a scenario out to several nodes, by whole units and by place.
//!
//! What must stay together makes a group. The groups are then cut in two across their longer side,
//! again and again, in proportion to the nodes of each half. Every node works out the same deal.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::DVec2;

use super::partition::with_parents;
use super::spawner::EntitySpec;
use crate::text::words::mentions;
use crate::units::UnitSpec;

/// Units that only hold others are opened, level by level, while a share is over this many fair ones.
const IMBALANCE_MAX: f64 = 1.1;

/// An entity of the scenario's tables, or an entity or unit that one of its orders makes.
#[derive(Clone, Copy)]
struct Piece {
    at: DVec2,
    entities: usize,
}

pub(crate) struct Dealer<'a> {
    specs: &'a [EntitySpec],
    /// One for each of the specs, and then those of orders.
    pieces: Vec<Piece>,
    made: Vec<&'a str>,
    /// The pieces of each name in lower case. Many scenarios never need it.
    by_name: OnceCell<HashMap<String, Vec<usize>>>,
    ties: Groups,
}

impl<'a> Dealer<'a> {
    /// `made` has the name, the place and the number of entities of what each order makes.
    pub(crate) fn new(specs: &'a [EntitySpec], made: &[(&'a str, DVec2, usize)]) -> Self {
        let own = specs.iter().map(|spec| (spec.state.position, 1));
        let all = own.chain(made.iter().map(|&(_, at, entities)| (at, entities)));
        let pieces: Vec<_> = all.map(|(at, entities)| Piece { at, entities }).collect();
        let mut dealer = Self {
            specs,
            ties: Groups((0..pieces.len()).collect()),
            pieces,
            made: made.iter().map(|it| it.0).collect(),
            by_name: OnceCell::new(),
        };
        let mut last_unit = None;
        for spec in specs {
            let values = spec.behavior.iter().flat_map(|it| &it.pairs);
            dealer.tie(
                &spec.name,
                spec.carrier.iter().chain(values.map(|it| &it.1)),
            );
            for unit in chain(spec).take_while(|it| !is_above(it, last_unit)) {
                let values = unit.mission.iter().chain(&unit.standing);
                dealer.tie(&unit.name, values.flat_map(|it| &it.pairs).map(|it| &it.1));
            }
            last_unit = spec.unit.as_deref();
        }
        dealer
    }

    /// Keeps an entity or a unit on one node with all that some texts name. A node cannot give an order
    /// about an entity that it has not heard of, and nobody rides in another node's carrier.
    pub(crate) fn tie(&mut self, name: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut tied = Vec::new();
        for text in texts {
            let text = text.as_ref();
            let spans = mentions(text, |word| self.named(word).is_some());
            let others = spans.into_iter().map(|span| &text[span]);
            let others = others.filter(|other| !other.eq_ignore_ascii_case(name));
            tied.extend(others.flat_map(|other| self.named(other)).flatten());
        }
        if let Some(own) = tied.first().and_then(|_| self.named(name)) {
            tied.extend(own);
            (tied.windows(2)).for_each(|pair| self.ties.join(pair[0], pair[1]));
        }
    }

    fn named(&self, name: &str) -> Option<&[usize]> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            let own = self.specs.iter().enumerate().flat_map(|(index, spec)| {
                let names = chain(spec).map(|unit| &unit.name).chain([&spec.name]);
                names.map(move |name| (index, name.as_str()))
            });
            for (index, name) in own.chain((self.specs.len()..).zip(self.made.clone())) {
                by_name.entry(name.to_lowercase()).or_default().push(index);
            }
            by_name
        });
        let found = with_parents(name).find_map(|name| by_name.get(&name.to_lowercase()));
        found.map(Vec::as_slice)
    }

    /// The share of each of the specs, and then of each thing that is made, from 1.
    pub(crate) fn deal(&self, shares: u16) -> Vec<u16> {
        let total: usize = self.pieces.iter().map(|piece| piece.entities).sum();
        let enough = (IMBALANCE_MAX * total.div_ceil(shares.into()) as f64) as usize;
        let holders = |spec| chain(spec).filter(|it| it.template.is_none()).count();
        let levels = self.specs.iter().map(holders).max().unwrap_or(0);
        let mut best = self.deal_at(0, shares);
        for level in 1..=levels {
            if best.0 > enough {
                best = std::cmp::min_by_key(best, self.deal_at(level, shares), |it| it.0);
            }
        }
        if best.0 > 2 * enough {
            let most = best.0;
            tracing::warn!("one share has {most} of {total} entities, as they must stay together");
        }
        best.1
    }

    /// The entities of the largest share, and the deal, with so many levels of holders opened.
    fn deal_at(&self, level: usize, shares: u16) -> (usize, Vec<u16>) {
        let (mut ties, mut firsts) = (self.ties.clone(), HashMap::new());
        for (index, spec) in self.specs.iter().enumerate() {
            let units: Vec<_> = chain(spec).collect();
            let holders = units.iter().rev().take_while(|it| it.template.is_none());
            let opened = holders.count().min(level);
            if let Some(whole) = units.get(units.len().saturating_sub(opened + 1)) {
                ties.join(index, *firsts.entry(&whole.name).or_insert(index));
            }
        }
        let mut sums = vec![(DVec2::ZERO, 0); self.pieces.len()];
        for (index, piece) in self.pieces.iter().enumerate() {
            let sum = &mut sums[ties.root(index)];
            *sum = (
                sum.0 + piece.at * piece.entities as f64,
                sum.1 + piece.entities,
            );
        }
        let groups = sums.into_iter().enumerate().filter(|(_, sum)| sum.1 > 0);
        let groups = groups.map(|(root, (sum, entities))| {
            let at = sum / entities as f64;
            (root, Piece { at, entities })
        });
        let mut by_root = vec![1; self.pieces.len()];
        let largest = cut(&mut groups.collect::<Vec<_>>(), 1, shares, &mut by_root);
        let dealt = (0..by_root.len()).map(|index| by_root[ties.root(index)]);
        (largest, dealt.collect())
    }
}

fn chain(spec: &EntitySpec) -> impl Iterator<Item = &UnitSpec> {
    spec.unit.iter().flat_map(|unit| unit.chain())
}

fn is_above(unit: &UnitSpec, other: Option<&UnitSpec>) -> bool {
    other.is_some_and(|other| other.chain().any(|it| std::ptr::eq(it, unit)))
}

/// Gives groups to `count` shares from `first` on, and says how many entities the largest has.
fn cut(groups: &mut [(usize, Piece)], first: u16, count: u16, by_root: &mut [u16]) -> usize {
    let total: usize = groups.iter().map(|(_, group)| group.entities).sum();
    if count == 1 || groups.len() <= 1 {
        groups.iter().for_each(|(root, _)| by_root[*root] = first);
        return total;
    }
    let places = groups.iter().map(|(_, group)| group.at);
    let size = places.clone().fold(DVec2::MIN, DVec2::max) - places.fold(DVec2::MAX, DVec2::min);
    let axis = usize::from(size.y > size.x);
    groups.sort_by(|a, b| a.1.at[axis].total_cmp(&b.1.at[axis]).then(a.0.cmp(&b.0)));
    let [before, after] = [count / 2, count - count / 2];
    let (wanted, mut sum) = (total * usize::from(before), 0);
    let is_before = |(_, group): &&(usize, Piece)| {
        sum += group.entities;
        (2 * sum - group.entities) * usize::from(count) <= 2 * wanted
    };
    // While there are groups enough, no share goes without.
    let most = groups.len().saturating_sub(after.into()).max(1);
    let middle = groups.iter().take_while(is_before).count();
    let (west, east) = groups.split_at_mut(middle.max(before.into()).min(most));
    cut(west, first, before, by_root).max(cut(east, first + before, after, by_root))
}

/// Sets of pieces. Each piece points to an earlier one of its set, and the first to itself.
#[derive(Clone)]
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut piece: usize) -> usize {
        while self.0[piece] != piece {
            self.0[piece] = self.0[self.0[piece]];
            piece = self.0[piece];
        }
        piece
    }

    fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|piece| self.root(piece));
        self.0[a.max(b)] = a.min(b);
    }
}
