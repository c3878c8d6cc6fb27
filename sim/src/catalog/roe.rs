//! Rules of engagement.

use crate::kernel::keywords;

keywords! {
    /// What a gunner fires at without an order.
    Roe, "rule of engagement" {
        /// Only at those that have fired on its side.
        Return = "return",
        Hold = "hold",
        Free = "free",
    }
}

impl Roe {
    pub(crate) fn stricter(self, other: Self) -> Self {
        match (self, other) {
            (Self::Hold, _) | (_, Self::Free) => self,
            _ => other,
        }
    }
}
