//! Formations, and the stations that they give.

use glam::DVec2;

use crate::kernel::keywords;

keywords! {
    /// How a unit's members stand to its leader.
    Formation, "formation" {
        Wedge = "wedge",
        Column = "column",
        Line = "line",
        Vee = "vee",
        /// Back and to the right.
        Echelon = "echelon",
    }
}

impl Formation {
    /// The place of the `nth` after the leader, in steps to the right and ahead.
    fn place(self, nth: usize) -> DVec2 {
        let rank = nth.div_ceil(2) as f64;
        let aside = if nth % 2 == 1 { rank } else { -rank };
        match self {
            Self::Wedge => DVec2::new(aside, -rank),
            Self::Column => DVec2::new(0.0, -(nth as f64)),
            Self::Line => DVec2::new(aside, 0.0),
            Self::Vee => DVec2::new(aside, rank),
            Self::Echelon => DVec2::new(nth as f64, -(nth as f64)),
        }
    }

    /// The stations of a unit's own members and then of its subunits' members, in metres to the
    /// right and ahead of the first. Each subunit comes with its stations, and is placed as a block.
    pub(crate) fn stations(
        self,
        spacing_m: f64,
        members: usize,
        subunits: impl IntoIterator<Item = Vec<DVec2>>,
    ) -> Vec<DVec2> {
        let own = (0..members)
            .map(|nth| self.place(nth) * spacing_m)
            .collect();
        let blocks = std::iter::once(own).chain(subunits);
        let (mut stations, mut previous) = (Vec::new(), [(DVec2::ZERO, DVec2::ZERO); 2]);
        for (nth, block) in blocks.filter(|block| !block.is_empty()).enumerate() {
            let low = block.iter().fold(DVec2::MAX, |low, at| low.min(*at));
            let high = block.iter().fold(DVec2::MIN, |high, at| high.max(*at));
            let way = self.place(nth);
            // Each block stands one spacing clear of the last one on its wing.
            let wing = usize::from(way.x < 0.0);
            let shift = [0, 1].map(|axis| match way[axis] {
                way if way > 0.0 => previous[wing].1[axis] + spacing_m - low[axis],
                way if way < 0.0 => previous[wing].0[axis] - spacing_m - high[axis],
                _ => 0.0,
            });
            let shift = DVec2::from(shift);
            previous[wing] = (low + shift, high + shift);
            if nth == 0 {
                previous[1] = previous[0];
            }
            stations.extend(block.iter().map(|at| *at + shift));
        }
        stations
    }
}
