"""What the linear baselines share."""

from sklearn.utils.validation import check_is_fitted

from exprbench.arrays import Floats
from exprbench.methods.base import Assessment, Classifier
from exprbench.methods.model import Model


class LinearClassifier(Classifier):
    """A classifier whose `_fit` sets a weight per feature and an intercept."""

    weights_: Floats
    intercept_: float

    def _assess(self, X: Floats) -> Assessment:
        return Assessment.from_score(X @ self.weights_ + self.intercept_)

    def describe(self) -> Model:
        check_is_fitted(self)
        used = self.weights_ != 0
        weights = dict(zip(self._feature_names()[used], self.weights_[used].tolist(), strict=True))
        return Model(tuple(weights), weights, self.intercept_)
