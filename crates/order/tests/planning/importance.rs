//! Each ingredient of ClassHITS, against a direct reading of its definition.

use jarlab_order::graph::{ClassId, Graph};
use jarlab_order::planning::{Importance, Problem, Weighting};

use crate::assert_near;
use crate::graphs::{self, calls, graph, plain};

fn problems() -> impl Iterator<Item = Problem> {
    let graphs = (0..200).map(|seed| graphs::random(seed, 10));
    let graphs = graphs.filter(|graph| !graph.edges().is_empty());
    graphs.map(|graph| Problem::new(graph, Weighting::Equal))
}

fn column(problem: &Problem, field: fn(&Importance) -> f64) -> Vec<f64> {
    problem.importance.iter().map(field).collect()
}

#[track_caller]
fn assert_column(problem: &Problem, field: fn(&Importance) -> f64, expected: &[f64]) {
    assert_eq!(problem.importance.len(), expected.len());
    for (class, &expected) in problem.importance.iter().zip(expected) {
        assert_near(field(class), expected);
    }
}

fn neighbours(graph: &Graph, class: ClassId) -> Vec<ClassId> {
    let tied = |&other: &ClassId| {
        graph.find_edge(class, other).is_some() || graph.find_edge(other, class).is_some()
    };
    graph.class_ids().filter(tied).collect()
}

#[test]
fn the_prior_mixes_members_and_coupling_by_entropy() {
    // One edge of cost 1/2 under these weights. Scaled, members are (0, 0, 0, 1) and coupling is
    // (1, 1, 0, 0), so they weigh 2/3 and 1/3. With 1/4 added the mix is (7, 7, 3, 11) / 12.
    let shape = graph(4, [calls(0, 1, 3)]);
    let mut classes = shape.classes().to_vec();
    for (class, members) in classes.iter_mut().zip([2, 2, 2, 9]) {
        class.members = Some(members);
    }
    let graph = Graph::new(classes, shape.edges().to_vec());
    let problem = Problem::new(graph, Weighting::Attributes(0.75));
    assert_column(&problem, |class| class.coupling, &[0.5, 0.5, 0.0, 0.0]);
    let prior = [7.0, 7.0, 3.0, 11.0].map(|share| share / 28.0);
    assert_column(&problem, |class| class.prior, &prior);
}

#[test]
fn a_graph_file_counts_the_members_that_a_class_uses() {
    let problem = Problem::new(graphs::worked_example(), Weighting::Equal);
    let members = problem.importance.iter().map(|class| class.members);
    assert_eq!(members.collect::<Vec<_>>(), [3, 3, 3, 2, 0, 2, 12, 0]);
}

#[test]
fn authorities_and_hubs_are_the_fixed_point_of_hits_mixed_with_the_prior() {
    for problem in problems() {
        let classes = &problem.importance;
        let (mut from_clients, mut from_servers) =
            (vec![0.0; classes.len()], vec![0.0; classes.len()]);
        for (edge, cost) in problem.graph.edges().iter().zip(&problem.costs) {
            let (from, to) = (edge.from.index(), edge.to.index());
            from_clients[to] += (1.0 + cost) * classes[from].hub;
            from_servers[from] += (1.0 + cost) * classes[to].authority;
        }
        let mixed = |received: &[f64]| -> Vec<f64> {
            let total: f64 = received.iter().sum();
            let pairs = received.iter().zip(classes);
            let mix = pairs.map(|(own, class)| 0.85 * own / total + 0.15 * class.prior);
            mix.collect()
        };
        assert_column(&problem, |class| class.authority, &mixed(&from_clients));
        assert_column(&problem, |class| class.hub, &mixed(&from_servers));
    }
}

#[test]
fn the_core_number_is_the_best_least_degree_of_any_set_around_a_class() {
    for problem in problems() {
        let graph = &problem.graph;
        let ties = |class| neighbours(graph, class).iter().map(|c| 1 << c.0).sum();
        let ties: Vec<u32> = graph.class_ids().map(ties).collect();
        let mut cores = vec![0.0_f64; ties.len()];
        for set in 1..1_u32 << ties.len() {
            let members = (0..ties.len()).filter(|class| set >> class & 1 == 1);
            let degrees = members.clone().map(|c| (ties[c] & set).count_ones());
            let least = f64::from(degrees.min().unwrap());
            members.for_each(|class| cores[class] = cores[class].max(least));
        }
        assert_column(&problem, |class| class.core.into(), &cores);
    }
}

#[test]
fn brokerage_is_one_minus_burts_constraint() {
    for problem in problems() {
        let graph = &problem.graph;
        let share = |from, to| match neighbours(graph, from) {
            all if all.contains(&to) => 1.0 / all.len() as f64,
            _ => 0.0,
        };
        for i in graph.class_ids() {
            let indirect = |j| graph.class_ids().map(move |q| share(i, q) * share(q, j));
            let tied = neighbours(graph, i);
            let parts = tied.iter().map(|&j| share(i, j) + indirect(j).sum::<f64>());
            let constraint: f64 = parts.map(|part| part * part).sum();
            let expected = if tied.is_empty() {
                0.0
            } else {
                1.0 - constraint
            };
            assert_near(problem.importance[i.index()].brokerage, expected.max(0.0));
        }
    }
}

#[test]
fn only_the_centre_of_a_star_is_a_broker() {
    let star = Problem::new(plain(6, (1..5).map(|leaf| (leaf, 0))), Weighting::Equal);
    let expected = [0.75, 0.0, 0.0, 0.0, 0.0, 0.0];
    assert_column(&star, |class| class.brokerage, &expected);
}

#[test]
fn importance_is_half_authority_and_a_sixth_each_of_the_rest() {
    for problem in problems() {
        let scaled = |field| -> Vec<f64> {
            let raw = column(&problem, field);
            let least = raw.iter().copied().fold(f64::INFINITY, f64::min);
            let range = raw.iter().fold(0.0, |range, x| f64::max(range, x - least));
            let scale = if range < 1e-11 { 0.0 } else { 1.0 / range };
            raw.iter().map(|value| (value - least) * scale).collect()
        };
        let (a, h) = (scaled(|c| c.authority), scaled(|c| c.hub));
        let (k, b) = (scaled(|c| c.core.into()), scaled(|c| c.brokerage));
        let expected = (0..a.len()).map(|i| a[i] / 2.0 + (h[i] + k[i] + b[i]) / 6.0);
        assert_column(&problem, |c| c.value, &expected.collect::<Vec<_>>());
    }
}

#[test]
fn classes_that_are_all_alike_have_no_importance() {
    let ring = plain(7, (0..7).map(|from| (from, (from + 1) % 7)));
    let problem = Problem::new(ring, Weighting::Equal);
    assert_column(&problem, |class| class.value, &[0.0; 7]);
}
