package dev.spar.rel.physical;

import dev.spar.core.plan.Plan;
import java.util.List;

/**
 * A relational node as a plan.
 *
 * @param fields for each column of the node, the field of the plan's records that holds it; any
 *     name for a column that was not asked for
 */
record Relation(Plan plan, List<String> fields) {}
