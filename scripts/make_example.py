"""Print examples/patients.csv: made-up patients whose diagnosis depends on three of ten columns."""

import random

rng = random.Random(1)
print("patient,age,sex,bmi,glucose,pressure,pulse,smoker,sleep,cholesterol,steps,diagnosis")
for patient in range(1, 301):
    age, bmi, glucose = rng.gauss(55, 12), rng.gauss(27, 4), rng.gauss(105, 20)
    smoker = rng.random() < 0.3
    risk = (glucose - 105) / 20 + (bmi - 27) / 4 + 2 * (smoker - 0.3) + rng.gauss(0, 0.6)
    row = [
        f"P{patient:03}",
        f"{age:.0f}",
        rng.choice(["f", "m"]),
        f"{bmi:.1f}",
        f"{glucose:.0f}",
        f"{rng.gauss(125, 15):.0f}",
        f"{rng.gauss(72, 9):.0f}",
        "yes" if smoker else "no",
        f"{rng.gauss(7, 1):.1f}",
        "NA" if rng.random() < 0.03 else f"{rng.gauss(200, 30):.0f}",
        f"{rng.lognormvariate(8.7, 0.4):.0f}",
        "ill" if risk > 0 else "well",
    ]
    print(",".join(row))
