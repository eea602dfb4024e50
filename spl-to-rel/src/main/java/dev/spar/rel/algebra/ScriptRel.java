package dev.spar.rel.algebra;

import dev.spar.core.error.Location;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A node of a script's plan. Its row type has the fields of its members, or the one column {@code
 * ~} if they are not known to be records of one structure. It keeps the step that it was resolved
 * from, which is what runs; its row expressions tell rules and estimates what that step reads.
 */
public abstract class ScriptRel extends AbstractRelNode {
  /** The name of the only column where the fields are not known. */
  public static final String MEMBER = "~";

  /**
   * What any node is made of.
   *
   * @param written its source, step or combination. The inputs that count are those of the node
   * @param expressions for each input, what the node evaluates on its members
   */
  public record Parts(
      RelOptCluster cluster,
      Plan written,
      List<RelNode> inputs,
      List<List<RexNode>> expressions,
      RelDataType rowType) {}

  /**
   * The column of an input that a column merely repeats.
   *
   * @param column {@link #WHOLE} if it refers to the input's member
   */
  public record Origin(int input, int column) {
    public static final int WHOLE = -1;
  }

  private final Parts parts;
  private final List<RelNode> inputs;

  protected ScriptRel(Parts parts) {
    super(parts.cluster, parts.cluster.traitSet());
    this.parts = parts;
    inputs = new ArrayList<>(parts.inputs);
    rowType = parts.rowType;
  }

  /** A node of the same class. */
  protected abstract ScriptRel with(Parts other);

  @Override
  public final ScriptRel copy(RelTraitSet traits, List<RelNode> others) {
    return with(new Parts(getCluster(), parts.written, others, parts.expressions, getRowType()));
  }

  public final ScriptRel withInput(int number, RelNode input) {
    List<RelNode> others = new ArrayList<>(inputs);
    others.set(number, input);
    return copy(traitSet, others);
  }

  /** This node as the replacement of another, of whose fields more or less may be known. */
  public final ScriptRel inPlaceOf(RelNode other) {
    return with(
        new Parts(getCluster(), parts.written, inputs, parts.expressions, other.getRowType()));
  }

  @Override
  public final List<RelNode> getInputs() {
    return inputs;
  }

  @Override
  public final void replaceInput(int number, RelNode input) {
    inputs.set(number, input);
  }

  public final ScriptRel input(int number) {
    return (ScriptRel) inputs.get(number).stripped();
  }

  public final ScriptRel input() {
    return input(0);
  }

  public final Plan written() {
    return parts.written;
  }

  public final Location location() {
    return parts.written.location();
  }

  /** Null for a scan or a combination. */
  public final @Nullable Step step() {
    return parts.written instanceof Plan.Apply apply ? apply.step() : null;
  }

  public final List<RexNode> expressions(int input) {
    return parts.expressions.get(input);
  }

  /** None if they are not known. */
  public final List<String> fields() {
    List<String> names = getRowType().getFieldNames();
    return names.equals(List.of(MEMBER)) ? List.of() : names;
  }

  /** The plan of this node and those below it, as they stand. */
  public Plan toPlan() {
    return parts.written.withInputs(
        IntStream.range(0, inputs.size()).mapToObj(i -> input(i).toPlan()).toList());
  }

  /** Whether each member that it gives is a member of its first input, unchanged. */
  public boolean keepsMembers() {
    return false;
  }

  /** Null if the column is computed, or nothing is known of it. */
  public @Nullable Origin origin(int column) {
    return keepsMembers() ? sameName(column) : null;
  }

  /** The column of the first input that has this one's name, if there is one. */
  protected final @Nullable Origin sameName(int column) {
    int found = input().fields().indexOf(getRowType().getFieldNames().get(column));
    return found < 0 ? null : new Origin(0, found);
  }

  /**
   * Whether dropping members of an input does no more than drop the rows that they would have
   * given.
   *
   * @param seesEmptiness whether its reader can tell an empty result from null
   */
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return false;
  }

  /** The columns by which its members are known to ascend, nulls first. */
  public List<Integer> ascending() {
    return List.of();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return rowsOf(0, metadata);
  }

  protected final double rowsOf(int input, RelMetadataQuery metadata) {
    return metadata.getRowCount(inputs.get(input));
  }

  /**
   * How many different values some keys take in the tables that they come from; null if unknown.
   */
  protected final @Nullable Double population(
      int input, List<RexNode> keys, RelMetadataQuery metadata) {
    return keys.isEmpty() || !keys.stream().allMatch(RexInputRef.class::isInstance)
        ? null
        : metadata.getPopulationSize(inputs.get(input), RelOptUtil.InputFinder.bits(keys, null));
  }

  @Override
  public final RelWriter explainTerms(RelWriter writer) {
    for (int i = 0; i < inputs.size(); i++) {
      writer.input("input#" + i, inputs.get(i));
    }
    return writer.item("does", NodeKind.describe(parts.written));
  }

  /** Two nodes are never one: each makes records of its own, and may have effects. */
  @Override
  public final boolean deepEquals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public final int deepHashCode() {
    return getId();
  }
}
