//! Layered drawing after Sugiyama, Tagawa and Toda: rows, then order within rows, then coordinates.
//! Every phase is a heuristic, and takes a few milliseconds at a picture's size.

mod crossings;
mod rows;
mod spacing;
#[cfg(test)]
mod tests;

use super::Link;

const MARGIN: f64 = 16.0;
const BOX_GAP: f64 = 20.0;
const LINE_GAP: f64 = 11.0;
/// How far to each side a line may slant within a row. It still clears the next line.
const MOST_SLANT: f64 = 8.0;
/// A picture with room to spare spreads towards this size, which is part of a small screen.
const ROOM: Size = Size {
    width: 900.0,
    height: 500.0,
};
const ASPECT: f64 = ROOM.width / ROOM.height;
const LEAST_ROW_GAP: f64 = 26.0;
const MOST_ROW_GAP: f64 = 56.0;
/// An arrowhead's width.
const PORT_GAP: f64 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

pub struct Layout {
    pub width: f64,
    pub height: f64,
    pub centres: Vec<Point>,
    /// Each link's route, from its source to its target.
    pub routes: Vec<Vec<Point>>,
}

/// A place in a row: first the boxes, then the gaps where a line passes through.
struct Slot {
    row: usize,
    /// The slot's width, with the space around it.
    width: f64,
    is_box: bool,
    above: Vec<usize>,
    below: Vec<usize>,
}

/// `ranks` orders the boxes from the top. Minor links take no room: they run straight, behind the boxes.
pub fn arrange(sizes: &[Size], links: &[Link], ranks: &[usize]) -> Layout {
    let ends = |link: &Link| {
        if ranks[link.from] < ranks[link.to] {
            (link.from, link.to)
        } else {
            (link.to, link.from)
        }
    };
    let lines: Vec<_> = links.iter().filter(|link| !link.minor).map(ends).collect();
    let widths: Vec<_> = sizes.iter().map(|size| size.width + BOX_GAP).collect();
    let box_height = sizes.iter().map(|size| size.height).fold(0.0, f64::max);
    let row_width = (widths.iter().sum::<f64>() * (box_height + LEAST_ROW_GAP) * 3.0)
        .sqrt()
        .max(1150.0);
    let slot = |row, width, is_box| Slot {
        row,
        width,
        is_box,
        above: Vec::new(),
        below: Vec::new(),
    };
    let box_rows = rows::assign(&widths, &lines, ranks, row_width);
    let mut slots: Vec<Slot> = box_rows
        .iter()
        .zip(widths)
        .map(|(&row, width)| slot(row, width, true))
        .collect();

    let mut chain_for = |link: &Link| {
        if link.minor {
            return vec![link.from, link.to];
        }
        let (upper, lower) = ends(link);
        let first_gap = slots.len();
        slots.extend((box_rows[upper] + 1..box_rows[lower]).map(|row| slot(row, LINE_GAP, false)));
        let mut chain: Vec<usize> = [upper]
            .into_iter()
            .chain(first_gap..slots.len())
            .chain([lower])
            .collect();
        for pair in chain.windows(2) {
            slots[pair[0]].below.push(pair[1]);
            slots[pair[1]].above.push(pair[0]);
        }
        if upper != link.from {
            chain.reverse();
        }
        chain
    };
    let chains: Vec<Vec<usize>> = links.iter().map(&mut chain_for).collect();

    let order = crossings::order(&slots);
    let depth = order.len() as f64;
    let pitch_within =
        |height: f64| (height / depth).clamp(box_height + LEAST_ROW_GAP, box_height + MOST_ROW_GAP);
    let room = ROOM.width.min(ASPECT * depth * pitch_within(ROOM.height));
    let across = spacing::place(&slots, &order, MARGIN, room);
    let rims = slots
        .iter()
        .zip(&across)
        .map(|(slot, x)| x + slot.width / 2.0);
    let width = rims.fold(0.0, f64::max) + MARGIN;
    // A very wide picture has height to spare, and its flat lines need it.
    let pitch = pitch_within(ROOM.height.max(0.4 * width));
    let centre = |slot: usize| Point {
        x: across[slot],
        y: MARGIN + box_height / 2.0 + slots[slot].row as f64 * pitch,
    };
    let centres: Vec<Point> = (0..slots.len()).map(centre).collect();
    let mut routes: Vec<Vec<Point>> = chains
        .iter()
        .map(|chain| route(chain, &centres, box_height))
        .collect();
    for (node, size) in sizes.iter().enumerate() {
        spread_ports(node, centres[node], size.width, links, &mut routes);
    }
    Layout {
        width,
        height: centres.iter().map(|centre| centre.y).fold(0.0, f64::max)
            + box_height / 2.0
            + MARGIN,
        centres: centres[..sizes.len()].to_vec(),
        routes,
    }
}

/// A route goes from the rim of the first box, through the top and bottom of each row between, to the rim of the last.
fn route(chain: &[usize], centres: &[Point], box_height: f64) -> Vec<Point> {
    let (start, end) = (centres[chain[0]], centres[chain[chain.len() - 1]]);
    let reach = (box_height / 2.0).copysign(end.y - start.y);
    let shifted = |point: Point, across: f64, down: f64| Point {
        x: point.x + across,
        y: point.y + down,
    };
    if start.y == end.y {
        let turn = shifted(start, (end.x - start.x) / 2.0, reach + 1.4 * LEAST_ROW_GAP);
        return vec![shifted(start, 0.0, reach), turn, shifted(end, 0.0, reach)];
    }
    let passages = chain.windows(3).flat_map(|slots| {
        let [before, at, after] = [0, 1, 2].map(|index| centres[slots[index]]);
        let (coming, going) = (at.x - before.x, after.x - at.x);
        // A line that keeps to one direction would otherwise be a staircase.
        let drift = if coming * going > 0.0 {
            coming.abs().min(going.abs())
        } else {
            0.0
        };
        let slant = (drift * reach / (after.y - at.y))
            .min(MOST_SLANT)
            .copysign(going);
        [shifted(at, -slant, -reach), shifted(at, slant, reach)]
    });
    [shifted(start, 0.0, reach)]
        .into_iter()
        .chain(passages)
        .chain([shifted(end, 0.0, -reach)])
        .collect()
}

/// Gives each line its own point on a box's top or bottom, on the side that it heads for.
fn spread_ports(node: usize, centre: Point, width: f64, links: &[Link], routes: &mut [Vec<Point>]) {
    let (left, right) = (
        centre.x - width / 2.0 + PORT_GAP,
        centre.x + width / 2.0 - PORT_GAP,
    );
    for (on_top, minor) in [(true, false), (false, false), (true, true), (false, true)] {
        let mut ports: Vec<(f64, &mut Point)> = Vec::new();
        for (link, route) in links
            .iter()
            .zip(routes.iter_mut())
            .filter(|(link, _)| link.minor == minor && (link.from == node || link.to == node))
        {
            let (end, next) = if link.from == node {
                (0, 1)
            } else {
                (route.len() - 1, route.len() - 2)
            };
            if (route[end].y < centre.y) == on_top {
                ports.push((route[next].x, &mut route[end]));
            }
        }
        ports.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = ports.len() as f64;
        let gap = PORT_GAP.min((right - left) / (count - 1.0).max(1.0));
        let preferences: Vec<_> = ports
            .iter()
            .map(|port| spacing::Preference {
                x: port.0.clamp(left, right),
                weight: 1.0,
                width: gap,
            })
            .collect();
        for ((place, x), (_, port)) in (0..)
            .map(f64::from)
            .zip(spacing::closest_apart(&preferences))
            .zip(ports)
        {
            port.x = x
                .max(left + place * gap)
                .min(right - (count - 1.0 - place) * gap);
        }
    }
}
