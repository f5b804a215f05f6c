question: 'Prostate: tumour or normal?'
caveats: The files only number the studies. Their names are inferred from the class counts and platforms.
left_out:
  Yu: Its matrix has not been read, so it has no checksum.
  Lapointe: Its matrix has not been read, so it has no checksum.
  Singh: Its matrix has not been read, so it has no checksum.
  Wallace: Its matrix has not been read, so it has no checksum.
studies:
  Welsh:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study1.csv
      sha256: eae52f711fe4507a47fe8692a8f65c9d683e784238b9613b5bbcf1369694e16e
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study1.label.csv
      sha256: 4a4eebed14672c93e3b3ea633782d5be698535efcb8fdd08ddb39d0cf028a50e
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 9, tumour: 25}}
    credit: Welsh et al., from metaOmics
    licence: Apache-2.0
  Yu:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study2.csv
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study2.label.csv
      sha256: 8b417dc200771e24457ba8247f492aaeddb2993250ceddfec64eb2a35786c0b3
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 81, tumour: 65}}
    credit: Yu et al., GEO GSE6919, from metaOmics
    licence: Apache-2.0
  Lapointe:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study3.csv
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study3.label.csv
      sha256: 34199dadab2759ef44675c28f34621660a0bef1135a997cab0ec0777a9502697
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 41, tumour: 62}}
    credit: Lapointe et al., GEO GSE3933, from metaOmics
    licence: Apache-2.0
    caveats: Some tumours and normals are from the same patients, whom the files do not name.
  Varambally:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study4.csv
      sha256: a8a1c102aba5e8515a073aec53750adc6acd001c5fad252ca4734d750a6a0e45
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study4.label.csv
      sha256: 8fa675aed7638ca326f4018fd6cbd7699eba1c22ea9e8501f98adf3c73ffc5f5
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 6, tumour: 7}}
    credit: Varambally et al., GEO GSE3325, from metaOmics
    licence: Apache-2.0
  Singh:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study5.csv
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study5.label.csv
      sha256: c5b2297d5f09791ba93c20f09f57f551f2e2ada76cffdc9775a2ca405a9853a9
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 50, tumour: 52}}
    credit: Singh et al., from metaOmics
    licence: Apache-2.0
  Wallace:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study6.csv
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study6.label.csv
      sha256: af814a4ce0a83c39588123aa4fc2d62246e88e0e1b7009daeb776f64bb3926ce
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 20, tumour: 69}}
    credit: Wallace et al., GEO GSE6956, from metaOmics
    licence: Apache-2.0
    caveats: Some tumours and normals are from the same patients, whom the files do not name.
  Nanni:
    expression:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study7.csv
      sha256: 65531fa8e584072012e70c955a8b144c48e220f96f27afce9cbac213392fa8e8
    samples:
      url: https://raw.githubusercontent.com/metaOmics/metaOmics/0e6ce0330c65b79b8e0b9e68ea66a35f6ca182a9/data/example/prostate/study7.label.csv
      sha256: 5cf3d236ce52c7557d8b91f31726d2e1d76273fd9bd5a95cf6173727d7b1b242
    label: {field: label, positive: {tumour: 1}, negative: {normal: 0}, counts: {normal: 7, tumour: 23}}
    credit: Nanni et al., from metaOmics
    licence: Apache-2.0
    caveats: Probably cultured cells. Marker genes do not confirm which class is which.
