//! Finding room for a label beside its point.

use super::svg::{LINE, width_of};

pub(super) type Point = [f64; 2];

/// How far a label keeps from its point.
const GAP: f64 = 6.0;
/// What it costs, in pixels of distance from the point, to cover a label or a dot, and to cross a
/// line.
const COVERING: f64 = 10_000.0;
const CROSSING: f64 = 30.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub(super) least: Point,
    pub(super) most: Point,
}

impl Area {
    pub(super) fn around([x, y]: Point, [width, height]: Point) -> Self {
        Self {
            least: [x - width / 2.0, y - height / 2.0],
            most: [x + width / 2.0, y + height / 2.0],
        }
    }

    pub(super) fn middle(&self) -> Point {
        [0, 1].map(|axis| f64::midpoint(self.least[axis], self.most[axis]))
    }

    pub(super) fn nearest(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis].clamp(self.least[axis], self.most[axis]))
    }

    pub(super) fn distance(&self, point: Point) -> f64 {
        let [x, y] = self.nearest(point);
        libm::hypot(x - point[0], y - point[1])
    }

    fn overlaps(&self, other: &Self) -> bool {
        (0..2)
            .all(|axis| self.least[axis] < other.most[axis] && other.least[axis] < self.most[axis])
    }

    /// Whether some stretch of the line is inside on both axes at once.
    fn is_crossed_by(&self, [from, to]: [Point; 2]) -> bool {
        let mut enter = 0f64;
        let mut leave = 1f64;
        for axis in 0..2 {
            let [a, b] = [self.least, self.most]
                .map(|edge| (edge[axis] - from[axis]) / (to[axis] - from[axis]));
            enter = enter.max(a.min(b));
            leave = leave.min(a.max(b));
        }
        enter < leave
    }
}

/// What is drawn so far.
pub(super) struct Canvas {
    pub(super) frame: Area,
    pub(super) dots: Vec<Point>,
    pub(super) lines: Vec<[Point; 2]>,
    pub(super) labels: Vec<Area>,
}

impl Canvas {
    fn cost(&self, area: &Area, point: Point) -> f64 {
        let reach = area.distance(point);
        let pointer = [point, area.nearest(point)];
        let covered = self.labels.iter().filter(|label| label.overlaps(area)).count()
            + self.dots.iter().filter(|&&dot| area.distance(dot) < GAP - 1.0).count();
        let crossed = self.lines.iter().filter(|&&line| area.is_crossed_by(line)).count()
            + self.labels.iter().filter(|label| label.is_crossed_by(pointer)).count();
        // A label that is nearer to another dot would be read as that one's.
        let near = reach.min(3.0 * GAP) + 2.0;
        let is_misleading = self.dots.iter().any(|&dot| dot != point && area.distance(dot) < near);
        reach + COVERING * covered as f64 + CROSSING * (crossed + usize::from(is_misleading)) as f64
    }

    /// Takes the cheapest place for `words`, trying rows ever further from `point`.
    pub(super) fn place(&mut self, words: &str, point: Point) -> Area {
        let size = [width_of(words), LINE];
        let Area { least, most } = self.frame;
        let within = |middle: Point| {
            [0, 1].map(|axis| {
                middle[axis].min(most[axis] - size[axis] / 2.0).max(least[axis] + size[axis] / 2.0)
            })
        };
        let beside = size[0] / 2.0 + GAP;
        let shifts =
            [beside, -beside, 0.0, beside + 20.0, -beside - 20.0, beside + 60.0, -beside - 60.0];
        let height = most[1] - least[1];
        let mut best = (f64::INFINITY, Area::around(within(point), size));
        let mut rise = 0.0;
        while rise - LINE < best.0.min(height) {
            for dy in [-rise, rise] {
                for dx in shifts {
                    let area = Area::around(within([point[0] + dx, point[1] + dy]), size);
                    let cost = self.cost(&area, point) + rise / 20.0;
                    if cost < best.0 - 1e-6 {
                        best = (cost, area);
                    }
                }
            }
            rise += 4.5;
        }
        self.labels.push(best.1);
        self.lines.push([point, best.1.nearest(point)]);
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn labels_of_crowded_points_cover_nothing() {
        let mut rng = Rng::new(1);
        let dots: Vec<Point> =
            (0..20).map(|_| [380.0 + 40.0 * rng.fraction(), 30.0 * rng.fraction()]).collect();
        let frame = Area { least: [0.0; 2], most: [440.0, 400.0] };
        let mut canvas =
            Canvas { frame, dots: dots.clone(), lines: Vec::new(), labels: Vec::new() };
        let areas: Vec<Area> =
            dots.iter().map(|&dot| canvas.place("ismcts exploration=20", dot)).collect();
        for (at, area) in areas.iter().enumerate() {
            assert!(areas[..at].iter().all(|other| !other.overlaps(area)));
            assert!(dots.iter().all(|&dot| area.distance(dot) > 3.0));
            assert!(frame.distance(area.least) + frame.distance(area.most) < 1e-9);
        }
    }
}
