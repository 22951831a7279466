"""`python -m experiments.ahdcnn`."""

import jaxbearing
from experiments.ahdcnn import PARTS, TITLE
from experiments.common import run

jaxbearing.set_up()
run("ahdcnn", TITLE, PARTS)
