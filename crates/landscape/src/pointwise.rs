use crate::{Fault, Landscape, Request};

/// A plain function of one point, as a landscape.
///
/// ```
/// use landscape::{Pointwise, evaluate_points};
///
/// let taxicab = Pointwise(|x: &[f64]| x.iter().map(|x| x.abs()).sum());
/// assert_eq!(evaluate_points(&taxicab, lanes::Level::new(), &[vec![3.0, -4.0]]).unwrap(), [7.0]);
/// ```
pub struct Pointwise<F: Fn(&[f64]) -> f64>(pub F);

impl<F: Fn(&[f64]) -> f64 + Send + Sync> Landscape for Pointwise<F> {
    fn evaluate(&self, request: Request<'_>) -> Result<(), Fault> {
        let Request { points, ceilings, values, scratch } = request;
        let point = &mut scratch[..points.layout.dims];
        for (member, (value, ceiling)) in values.iter_mut().zip(ceilings).enumerate() {
            *value = f64::INFINITY;
            if !ceiling.is_nan() {
                point.iter_mut().zip(points.point(member)).for_each(|(to, from)| *to = from);
                *value = self.0(point);
            }
        }
        Ok(())
    }

    fn scratch_len(&self, layout: crate::Layout) -> usize {
        layout.dims
    }
}
