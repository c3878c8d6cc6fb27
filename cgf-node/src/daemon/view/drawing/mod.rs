//! Pictures: the page's tiles and overlays, and what `view save` writes.

mod lettering;
mod overlay;
mod painter;
mod snapshot;
mod symbols;
mod tile;

pub use overlay::Overlay;
pub use painter::Painter;
pub use snapshot::Snapshot;
pub use tile::tile;
