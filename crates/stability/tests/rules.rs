//! The stability of rules, against closed forms.

use std::sync::Arc;

use expression::Rule;
use lanes::Seed;
use rand::RngExt;
use stability::*;

const ORDER2: usize = 1;
const ALMOST_SURE: usize = 2;
const EULER: f64 = 0.5772156649;

/// Its parameters take their values in the order in which it first reads them.
fn model(text: &str) -> FrozenRule {
    let rule = Rule::parse(text).unwrap();
    let keys = vec!["a parameter"; rule.parameters().count()];
    FrozenRule::new(Arc::new(rule), keys, Arc::new(|_| 101))
}

fn radii(text: &str) -> Radii {
    model(text).radii(&[], Effort::Precise)
}

#[test]
fn pso_as_a_rule_has_the_rates_and_the_regions_of_the_particle() {
    let pso = model("v = omega*v + c1*rand()*(p - x) + c2*rand()*(g - x); x = x + v");
    let mut rng = Seed(2).rng();
    let on_edges =
        [[1.0, 0.5, 0.5], [-1.0, 1.0, 1.0], [0.5, 0.0, 0.0], [1.0, 0.0, 0.0], [0.5, 2.0, 2.0]];
    let drawn =
        (0..150).map(|_| [-1.2..1.2, -0.5..4.0, -0.5..4.0].map(|range| rng.random_range(range)));
    for at @ [omega, c1, c2] in on_edges.into_iter().chain(drawn) {
        let setting = Setting { omega, c1, c2 };
        let Radii { shape, order1, order2 } = pso.radii(&at, Effort::Map);
        assert_eq!(shape, Shape::Linear);
        for (ours, exact) in [(order1, order1_radius(setting)), (order2, order2_radius(setting))] {
            let error = (ours.value - exact).abs();
            assert!(
                error < 2e-5 * exact.max(1.0) && error < 4.0 * ours.standard_error,
                "{at:?}: {ours:?}"
            );
        }
        let bounds = [Bound::Order1, Bound::Order2, Bound::AlmostSure];
        for (region, bound) in bounds.into_iter().enumerate() {
            assert_eq!(
                pso.contains(region, &at),
                Some(bound.contains(setting)),
                "{bound:?} {at:?}"
            );
        }
    }
}

#[test]
fn any_sum_of_pulls_has_its_edge_where_the_closed_form_says() {
    for informers in [1, 3, 8] {
        let pulls = vec!["rand()*(g - x)"; informers].join(" + ");
        let fips = model(&format!("v = w*v + c/{informers}*({pulls}); x = x + v"));
        for omega in [-0.5, 0.2, 0.9] {
            let k = informers as f64;
            let edge = 12.0 * k * (1.0 - omega * omega) / (3.0 * k + 1.0 + omega * (1.0 - 3.0 * k));
            let inside = |share: f64| fips.contains(ORDER2, &[omega, share * edge]);
            assert_eq!(
                [0.998, 1.0, 1.002].map(inside),
                [true, false, false].map(Some),
                "{k} {omega}"
            );
        }
    }
}

#[test]
fn quantum_pso_is_almost_surely_stable_below_1_781() {
    let qpso = model("x = g + if(rand() < 0.5, -1, 1)*beta*abs(mean(p) - x)*ln(1/(1 - rand()))");
    for beta in [0.3, 0.75, 1.781, 3.0] {
        let Radii { shape, order1, order2 } = qpso.radii(&[beta], Effort::Precise);
        assert!(shape == Shape::ScaleFree && order1.value.is_nan());
        assert!((order2.value / (2.0 * beta * beta) - 1.0).abs() < 0.004, "{beta}: {order2:?}");
        let exponent = qpso.exponent(&[beta], Effort::Precise).value;
        assert!((exponent - (beta.ln() - EULER)).abs() < 0.002, "{beta}: {exponent}");
    }
    assert_eq!(
        [1.778, 1.784].map(|beta| qpso.contains(ALMOST_SURE, &[beta])),
        [Some(true), Some(false)]
    );
    assert_eq!([0.70, 0.715].map(|beta| qpso.contains(ORDER2, &[beta])), [Some(true), Some(false)]);
}

#[test]
fn normal_draws_have_their_moments_and_heavy_tails_have_none() {
    let Radii { order1, order2, .. } = radii("x = (0.5 + 0.8*normal())*x");
    assert!((order1.value - 0.5).abs() < 1e-3 && (order2.value - 0.89).abs() < 1e-3);

    for text in
        ["x = 0.001*cauchy()*x", "x = if(rand() < 0.001, cauchy(), 0.5)*x", "x = x/normal()/9"]
    {
        let Radii { order1, order2, .. } = radii(text);
        assert!(order1.value.is_nan() && order2.value == f64::INFINITY, "{text}");
    }
    let levy = radii("x = (0.5 + 0.01*normal()/abs(normal())^(1/1.5))*x");
    assert!((levy.order1.value - 0.5).abs() < 0.01 && levy.order2.value == f64::INFINITY);
    // E ln|cauchy| = 0.
    let cauchy = model("x = 0.5*cauchy()*x");
    assert!((cauchy.exponent(&[], Effort::Precise).value - 0.5f64.ln()).abs() < 0.003);
    assert_eq!(
        [ORDER2, ALMOST_SURE].map(|region| cauchy.contains(region, &[])),
        [Some(false), Some(true)]
    );
}

#[test]
fn where_the_theory_does_not_apply_or_says_nothing_no_setting_is_inside_or_outside() {
    let neither = [
        "x = 0.5*x + 1e-9*normal()",
        "x = 0.5*tanh(x)",
        "x = 0.5*x^2",
        "x = min(0.5*x, high)",
        "x = if(rand() < 1e-5, low, 0.5*x)",
        "x = x*p/g",
    ];
    let vanishing =
        ["x = p + normal()*abs(p - g)", "x = other(1) + other(2) - p", "x = v; v = g - p"];
    for (texts, shape) in [(&neither[..], Shape::Neither), (&vanishing[..], Shape::Linear)] {
        for text in texts {
            assert_eq!(radii(text).shape, shape, "{text}");
            assert_eq!(radii(text).vanish(), shape == Shape::Linear, "{text}");
            assert!((0..3).all(|region| model(text).contains(region, &[]).is_none()), "{text}");
        }
    }
}

#[test]
fn a_path_that_lands_on_its_attractor_is_stable_however_its_mean_square_grows() {
    let rule = model("x = if(rand() < 0.5, p, 2*x)");
    assert!((rule.radii(&[], Effort::Map).order2.value - 2.0).abs() < 1e-3);
    assert_eq!(rule.exponent(&[], Effort::Map).value, f64::NEG_INFINITY);
    assert_eq!(
        [ORDER2, ALMOST_SURE].map(|region| rule.contains(region, &[])),
        [Some(false), Some(true)]
    );
}

#[test]
fn time_is_that_of_the_last_iteration_unless_another_is_asked_for() {
    let rule = model("x = (t/1000 + progress)*x");
    let radius = |model: &dyn Model| model.radii(&[], Effort::Map).order1.value;
    assert!((radius(&rule) - 1.101).abs() < 1e-9);
    for (progress, expected) in [(0.0, 0.001), (0.5, 0.551)] {
        assert!((radius(&*rule.at_progress(progress).unwrap()) - expected).abs() < 1e-9);
    }
    assert!(model("x = 0.5*x").at_progress(0.5).is_none());
}

#[test]
fn a_rule_ignores_the_origin_only_if_it_does_so_at_every_iteration() {
    let cases = [
        ("x = x + rand()*(mean(x) - worst())", true),
        ("x = min(max(x + normal(), low), high)", true),
        ("x = x + if(t == 1, 0, x - before); before = x", true),
        ("x = x + 0.5*(x - before); before = x", false),
        ("x = g + (1 - progress)*abs(2*rand()*g - x)", false),
        ("x = if(progress > 0.9, 0.999*x, p)", false),
        ("x = if(i == 2, -x, p)", false),
    ];
    for (text, ignores) in cases {
        assert_eq!(model(text).ignores_origin(&[]), Some(ignores), "{text}");
    }
}

#[test]
fn no_finite_setting_gives_nan_or_a_false_stable() {
    let rule = model("v = a*v + b*rand()*(g - x); x = x + v");
    for a in [f64::MIN, -1e200, -1e30, 1e30, 1e155, f64::MAX] {
        for b in [0.0, 5e-324, 1.0, 1e200] {
            assert!((0..3).all(|region| rule.contains(region, &[a, b]) != Some(true)), "{a} {b}");
        }
    }
}
