"""The sample table that the service's page offers."""

from fastapi import FastAPI, Response
from sklearn.datasets import load_diabetes

# Row, and what its label is multiplied by: slipped decimal points and doubled entries.
_PLANTED = {12: 10, 57: 10, 102: 2, 150: 2.5, 208: -1, 262: 2, 330: 10, 401: -1}


def add_sample(app: FastAPI) -> None:
    @app.get("/sample.csv", include_in_schema=False)
    def sample() -> Response:
        """scikit-learn's diabetes table, with eight errors planted."""
        data = load_diabetes(scaled=False)
        lines = [",".join([*data.feature_names, "progression"])]
        for row, (features, label) in enumerate(zip(data.data, data.target, strict=True)):
            lines.append(",".join(f"{value:g}" for value in (*features, round(label * _PLANTED.get(row, 1)))))
        return Response("\n".join(lines) + "\n", media_type="text/csv")
