use jarlab_order::graph::Kind;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

struct Case {
    sizes: Vec<Size>,
    links: Vec<Link>,
    layout: Layout,
}

/// From no box to forty, and from no line to a dense tangle. A box's rank is its index.
fn cases() -> impl Iterator<Item = Case> {
    (0..80).map(|seed| {
        let mut random = Pcg32::seed_from_u64(seed);
        let count = seed as usize / 2;
        let size = |_| Size {
            width: random.random_range(56.0..260.0),
            height: 28.0,
        };
        let sizes: Vec<_> = (0..count).map(size).collect();
        let density = random.random_range(0.0..0.2);
        let mut links = Vec::new();
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            if from != to && random.random_bool(density) {
                links.push(Link {
                    from,
                    to,
                    kind: Kind::Association,
                    edges: Vec::new(),
                    stubs: 0,
                    minor: random.random_bool(0.3),
                });
            }
        }
        let layout = arrange(&sizes, &links, &(0..count).collect::<Vec<_>>());
        Case {
            sizes,
            links,
            layout,
        }
    })
}

impl Case {
    /// How far a point is outside a box: zero on its rim, and negative within.
    fn distance(&self, node: usize, point: Point) -> f64 {
        let (centre, size) = (self.layout.centres[node], self.sizes[node]);
        ((point.x - centre.x).abs() - size.width / 2.0)
            .max((point.y - centre.y).abs() - size.height / 2.0)
    }
}

#[test]
fn boxes_lie_within_the_picture_and_apart() {
    for Case { sizes, layout, .. } in cases() {
        for (node, (centre, size)) in layout.centres.iter().zip(&sizes).enumerate() {
            assert!((size.width / 2.0..=layout.width - size.width / 2.0).contains(&centre.x));
            assert!((size.height / 2.0..=layout.height - size.height / 2.0).contains(&centre.y));
            for (other, its) in layout.centres.iter().zip(&sizes).take(node) {
                let is_beside = (other.x - centre.x).abs() > (its.width + size.width) / 2.0;
                assert!(is_beside || (other.y - centre.y).abs() > size.height);
            }
        }
    }
}

#[test]
fn every_line_runs_from_rim_to_rim() {
    for case in cases() {
        for (link, route) in case.links.iter().zip(&case.layout.routes) {
            assert!(case.distance(link.from, route[0]).abs() < 1e-6);
            assert!(case.distance(link.to, route[route.len() - 1]).abs() < 1e-6);
        }
    }
}

#[test]
fn a_drawn_line_points_up_to_an_earlier_box_and_passes_through_none() {
    for case in cases() {
        for (link, route) in case
            .links
            .iter()
            .zip(&case.layout.routes)
            .filter(|(link, _)| !link.minor)
        {
            assert!(
                route
                    .windows(2)
                    .all(|pair| (pair[1].y < pair[0].y) == (link.to < link.from))
            );
            for &point in &route[1..route.len() - 1] {
                assert!((0..case.sizes.len()).all(|node| case.distance(node, point) > 0.0));
            }
        }
    }
}
