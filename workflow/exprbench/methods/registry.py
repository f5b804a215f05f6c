"""Every method that a config can name. No estimator is imported here, so parsing stays fast."""

from exprbench.methods.entry import Entry

_HERE = "exprbench.methods"
_OGOE = "Ogoe et al. 2015, BMC Bioinformatics 16:226"
_GIUGNO = "Giugno et al. 2013, PLoS ONE 8:e69873"
_VINTERBO = "Vinterbo, Kim and Ohno-Machado 2005, Bioinformatics 21:1964"
_SHI = "Shi and Zhang 2011, Bioinformatics 27:3017"
_ZYCINSKI = "Zycinski et al. 2013, Source Code for Biology and Medicine 8:2"
_WANG = "Wang and Simon 2011, BMC Bioinformatics 12:391"

REGISTRY: dict[str, Entry] = {
    "rl": Entry(f"{_HERE}.rule_learning.rl.RLClassifier", "Rule learner", _OGOE, scale="log"),
    "trl": Entry(
        f"{_HERE}.rule_learning.trl.TRLClassifier",
        "Transfer rule learner",
        _OGOE,
        scale="log",
        uses=("sources",),
        supplied=("sources", "source_rules"),
        baseline="rl",
    ),
    "trlfm": Entry(
        f"{_HERE}.rule_learning.trlfm.TRLFMClassifier",
        "Transfer rule learner with functional modules",
        _OGOE,
        scale="log",
        uses=("sources", "gene_sets"),
        supplied=("sources", "source_rules", "modules"),
        baseline="rl",
    ),
    "midclass": Entry(f"{_HERE}.midclass.classifier.MIDClassifier", "MIDClass", _GIUGNO, scale="log"),
    "fuzzy": Entry(f"{_HERE}.fuzzy.classifier.FuzzyRuleClassifier", "Fuzzy rules", _VINTERBO, scale="log"),
    "lds": Entry(
        f"{_HERE}.lds.classifier.LDSClassifier",
        "Low density separation",
        _SHI,
        uses=("unlabelled",),
        supplied=("unlabelled",),
        cost=0.3,
    ),
    "kdvs": Entry(
        f"{_HERE}.kdvs.classifier.KDVSClassifier",
        "Knowledge driven variable selection",
        _ZYCINSKI,
        scale="log",
        level="probes",
        uses=("gene_sets",),
        supplied=("gene_sets",),
        cost=1.0,
    ),
    "svm": Entry(f"{_HERE}.linear.svm.LinearSVMClassifier", "Linear support vector machine"),
    "lda": Entry(f"{_HERE}.linear.lda.ShrinkageLDAClassifier", "Linear discriminant with shrinkage"),
    "rf": Entry(f"{_HERE}.trees.forest.ForestClassifier", "Random forest"),
    "c45": Entry(f"{_HERE}.trees.c45.C45Classifier", "C4.5 decision tree", scale="log"),
    "nb": Entry(f"{_HERE}.nonlinear.naive_bayes.NaiveBayesClassifier", "Gaussian naive Bayes"),
    "plr": Entry(f"{_HERE}.linear.plr.PenalisedLogisticClassifier", "Penalised logistic regression"),
    "clinical": Entry(
        f"{_HERE}.linear.plr.PenalisedLogisticClassifier", "Clinical covariates alone", level="covariates"
    ),
    "svm_rbf": Entry(f"{_HERE}.nonlinear.svm_rbf.RadialSVMClassifier", "Radial support vector machine", _SHI),
    "logistic": Entry(
        f"{_HERE}.linear.logistic.StepwiseLogisticClassifier", "Stepwise logistic regression", _VINTERBO
    ),
    "sgc_t": Entry(f"{_HERE}.trees.single_gene.SGCTClassifier", "Single gene by t-test", _WANG, scale="log"),
    "sgc_w": Entry(
        f"{_HERE}.trees.single_gene.SGCWClassifier", "Single gene by rank-sum test", _WANG, scale="log"
    ),
    "dlda": Entry(f"{_HERE}.linear.dlda.DLDAClassifier", "Diagonal linear discriminant", _WANG, scale="log"),
    "knn": Entry(f"{_HERE}.nonlinear.knn.KNNClassifier", "Nearest neighbours", _WANG, scale="log"),
    "l1l2": Entry(
        f"{_HERE}.kdvs.signature.L1L2Classifier", "One l1l2 signature", _ZYCINSKI, scale="log", level="probes"
    ),
    "enet": Entry(
        f"{_HERE}.linear.enet.ElasticNetClassifier",
        "Elastic net",
        "Friedman, Hastie and Tibshirani 2010, Journal of Statistical Software 33(1):1",
        cost=0.3,
    ),
    "pam": Entry(
        f"{_HERE}.linear.pam.ShrunkenCentroidClassifier",
        "Nearest shrunken centroids",
        "Tibshirani et al. 2002, PNAS 99:6567",
        scale="log",
    ),
    "ktsp": Entry(
        f"{_HERE}.nonlinear.ktsp.TopScoringPairsClassifier",
        "Top-scoring pairs",
        "Tan et al. 2005, Bioinformatics 21:3896",
        scale="none",
        cost=0.2,
    ),
    "signature": Entry(f"{_HERE}.linear.signature.SignatureClassifier", "Fixed signature", fixed_genes=True),
    "meta_score": Entry(
        f"{_HERE}.cross_study.meta_score.MetaScoreClassifier",
        "Meta-analysis score",
        "Haynes et al. 2017, Pacific Symposium on Biocomputing 22:144",
        scale="log",
        uses=("sources",),
        supplied=("sources",),
    ),
    "stacking": Entry(
        f"{_HERE}.cross_study.stacking.StackingClassifier",
        "Multi-study stacking",
        "Patil and Parmigiani 2018, PNAS 115:2578",
        scale="log",
        uses=("sources",),
        supplied=("sources",),
    ),
    "pooled_enet": Entry(
        f"{_HERE}.cross_study.pooled_enet.PooledElasticNetClassifier",
        "Pooled elastic net with a correction",
        "Tian and Feng 2023, Journal of the American Statistical Association 118:2684",
        scale="log",
        uses=("sources",),
        supplied=("sources",),
    ),
    "transfer": Entry(
        f"{_HERE}.transfer.full.TransferClassifier",
        "Weighted transfer",
        scale="log",
        uses=("sources",),
        supplied=("sources",),
    ),
    "transfer_small": Entry(
        f"{_HERE}.transfer.small.SmallTransferClassifier",
        "Weighted transfer scorecard",
        scale="log",
        uses=("sources",),
        supplied=("sources",),
    ),
}
