use chart::contour;

fn sample(height: impl Fn(f64, f64) -> f64) -> (Vec<f64>, Vec<f64>, Vec<f64>) {
    let xs: Vec<f64> = (0..41).map(|k| f64::from(k) / 10.0 - 2.0).collect();
    let ys: Vec<f64> = (0..31).map(|k| (f64::from(k) / 10.0 - 1.5).sinh()).collect();
    let points = ys.iter().flat_map(|&y| xs.iter().map(move |&x| (x, y)));
    let values = points.map(|(x, y)| height(x, y)).collect();
    (xs, ys, values)
}

#[test]
fn a_circle_is_one_closed_curve_of_the_right_length() {
    let (xs, ys, values) = sample(f64::hypot);
    let [circle] = &contour(&xs, &ys, &values, 1.0)[..] else { panic!("expected one curve") };
    assert_eq!(circle.first(), circle.last());
    assert!(circle.iter().all(|[x, y]| (x.hypot(*y) - 1.0).abs() < 0.003));
    let length: f64 = circle.windows(2).map(|p| (p[1][0] - p[0][0]).hypot(p[1][1] - p[0][1])).sum();
    assert!((length - std::f64::consts::TAU).abs() < 0.02, "{length}");
}

#[test]
fn nan_opens_a_gap_and_infinity_does_not() {
    let (xs, ys, values) = sample(|x, y| if x > 0.5 { f64::NAN } else { x.hypot(y) });
    let [arc] = &contour(&xs, &ys, &values, 1.0)[..] else { panic!("expected one curve") };
    assert!(arc.first() != arc.last() && arc.iter().all(|point| point[0] <= 0.5));

    let (xs, ys, values) = sample(|x, _| (x - 0.05) * f64::INFINITY);
    let [line] = &contour(&xs, &ys, &values, 0.0)[..] else { panic!("expected one curve") };
    assert_eq!(line.len(), ys.len());
    assert!(line.iter().all(|point| (point[0] - 0.05).abs() < 1e-9));
}

#[test]
fn the_branches_of_a_saddle_stay_on_their_sides() {
    for level in [-0.1, 0.1] {
        let curves = contour(&[-1.0, 1.0], &[-1.0, 1.0], &[1.0, -1.0, -1.0, 1.0], level);
        assert_eq!(curves.len(), 2);
        for curve in curves {
            assert!(curve[0][0] * curve[1][0] > 0.0 && curve[0][1] * curve[1][1] > 0.0);
        }
    }
}

#[test]
fn too_little_data_gives_no_curve() {
    assert!(contour(&[], &[], &[], 0.0).is_empty());
    assert!(contour(&[0.0], &[0.0, 1.0], &[-1.0, 1.0], 0.0).is_empty());
    assert!(contour(&[0.0, 1.0], &[0.0, 1.0], &[-1.0, 1.0], 0.0).is_empty());
}
