"""`python -m experiments.multipath`."""

import jaxbearing
from experiments.common import run
from experiments.multipath import PARTS, TITLE

jaxbearing.set_up()
run("multipath", TITLE, PARTS)
