"""The paper's own figures. Nothing here was measured by this project."""

HEADS = ("mode", "outer", "inner", "ball")
LOADS = {"A": (0,), "B": (1,), "C": (2,), "D": (3,), "BCD": (1, 2, 3)}  # in hp
SNRS = (-8, -4, 0, 4, 8, 12)
EPOCHS_TO_CONVERGE = {"ahdcnn": 20, "hdcnn": 60}
BATCH_SIZE = 10

# Accuracy in % of each head, and overall.
TABLE_5 = {
    ("A", "ahdcnn"): (100, 100, 99.27, 100, 99.75),
    ("A", "hdcnn"): (100, 99.1, 98.92, 98.89, 98.96),
    ("B", "ahdcnn"): (100, 100, 99.56, 99.67, 99.73),
    ("B", "hdcnn"): (99.97, 100, 98, 99.52, 99.12),
    ("C", "ahdcnn"): (100, 99.7, 99.15, 100, 99.62),
    ("C", "hdcnn"): (100, 98.75, 98.2, 99.56, 98.86),
    ("D", "ahdcnn"): (100, 100, 100, 99.96, 99.98),
    ("D", "hdcnn"): (100, 98.67, 99.45, 98.2, 98.74),
    ("BCD", "ahdcnn"): (99.6, 99.75, 99.5, 99.1, 99.08),
    ("BCD", "hdcnn"): (98.75, 99.5, 98, 98.5, 97.52),
}
# The loss of each head.
TABLE_6 = {
    ("A", "ahdcnn"): (0.013, 0.004, 0.015, 0.019),
    ("A", "hdcnn"): (0.036, 0.027, 0.029, 0.30),
    ("B", "ahdcnn"): (0.007, 0.002, 0.009, 0.017),
    ("B", "hdcnn"): (0.025, 0.036, 0.021, 0.033),
    ("C", "ahdcnn"): (0.01, 0.007, 0.018, 0.009),
    ("C", "hdcnn"): (0.026, 0.03, 0.025, 0.022),
    ("D", "ahdcnn"): (0.015, 0.007, 0.011, 0.014),
    ("D", "hdcnn"): (0.042, 0.026, 0.037, 0.035),
    ("BCD", "ahdcnn"): (0.02, 0.013, 0.026, 0.018),
    ("BCD", "hdcnn"): (0.037, 0.058, 0.048, 0.04),
}
TABLE_7 = {
    "ahdcnn": (100, 100, 99.56, 99.67, 99.74),
    "wpe-dnn": (98.89, 92.75, 95.43, 98.73, 95.1),
    "wpe-svm": (97.67, 94.2, 95.82, 96.23, 93.25),
}
TABLE_8 = {"ahdcnn": 99.74, "wpe-cnn": 83.45}
TABLE_8_QUOTED = {"DCNN-FD-Softmax": 99.38, "Improved DBN+FFT": 98.98, "AWMSCNN": 97.97}
# Overall accuracy in % at each of SNRS.
TABLE_9 = {
    "ahdcnn": (87.36, 94.25, 99.7, 99.71, 99.74, 99.76),
    "hdcnn": (83.75, 92.26, 98.89, 98.95, 98.97, 99.21),
    "wpe-dnn": (81.34, 89.63, 95.16, 95.27, 95.39, 95.42),
    "wpe-svm": (76.25, 85.75, 93.12, 93.24, 93.17, 93.36),
}

# The points by which ahdcnn leads on set B, from tables 5, 7 and 8.
LEADS = {"hdcnn": 0.61, "wpe-dnn": 4.64, "wpe-svm": 6.49, "wpe-cnn": 16.29}
