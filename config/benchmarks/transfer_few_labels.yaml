# Give this after transfer.yaml or transfer_unseen.yaml, to train on five samples per class.
name: transfer_few_labels
cv: {train_per_class: 5}
