# Every method on the whole catalogue, with 5, 10 and all labels per class. docs/leaderboard.md has the result.
name: leaderboard
catalogue: all
methods:
  [
    transfer, transfer_small, meta_score, stacking, pooled_enet, trl, trlfm,
    rl, midclass, fuzzy, lds, kdvs, svm, lda, rf, c45, nb, plr, enet, pam, ktsp,
    svm_rbf, logistic, sgc_t, sgc_w, dlda, knn, l1l2,
  ]
cv: {folds: 5, repeats: 1}
probabilities: false
analyses: [learning_curve, leave_one_study_out]
learning_curve: {sizes: [5, 10]}
