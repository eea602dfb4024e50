package dev.spar.core.group;

import dev.spar.core.data.Column;

/** For each of some groups, its keys and the value of each aggregate. */
record Summary(Column[] keys, Column[] values, int size) {}
