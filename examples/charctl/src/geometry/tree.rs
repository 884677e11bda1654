//! A tree of boxes, to find the few pieces near a place.

use glam::DVec3;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) low: DVec3,
    pub(super) high: DVec3,
}

impl Bounds {
    pub(super) const EVERYWHERE: Self = Self {
        low: DVec3::NEG_INFINITY,
        high: DVec3::INFINITY,
    };

    pub(super) fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let nowhere = Self {
            low: DVec3::INFINITY,
            high: DVec3::NEG_INFINITY,
        };
        points.into_iter().fold(nowhere, |bounds, point| Self {
            low: bounds.low.min(point),
            high: bounds.high.max(point),
        })
    }

    pub(super) fn grown(self, margin: f64) -> Self {
        Self {
            low: self.low - margin,
            high: self.high + margin,
        }
    }

    fn touches(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

#[derive(Debug)]
pub(super) struct Tree<T> {
    bounds: Bounds,
    content: Content<T>,
}

#[derive(Debug)]
enum Content<T> {
    Item(Option<T>),
    Halves(Box<[Tree<T>; 2]>),
}

impl<T> Tree<T> {
    pub(super) fn new(mut items: Vec<(Bounds, T)>) -> Self {
        let bounds = Bounds::of(
            items
                .iter()
                .flat_map(|(bounds, _)| [bounds.low, bounds.high]),
        );
        if items.len() <= 1 {
            return Self {
                bounds,
                content: Content::Item(items.pop().map(|(_, item)| item)),
            };
        }
        let lows = Bounds::of(
            items
                .iter()
                .map(|(bounds, _)| bounds.low)
                .filter(|low| low.is_finite()),
        );
        let (axis, middle) = ((lows.high - lows.low).max_position(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| a.0.low[axis].total_cmp(&b.0.low[axis]));
        let upper = items.split_off(middle);
        Self {
            bounds,
            content: Content::Halves(Box::new([Self::new(items), Self::new(upper)])),
        }
    }

    /// Calls `visitor` with each item whose bounds touch `place`.
    pub(super) fn visit<'a>(&'a self, place: Bounds, visitor: &mut impl FnMut(&'a T)) {
        if !self.bounds.touches(place) {
            return;
        }
        match &self.content {
            Content::Item(item) => item.iter().for_each(visitor),
            Content::Halves(halves) => halves.iter().for_each(|half| half.visit(place, visitor)),
        }
    }
}
