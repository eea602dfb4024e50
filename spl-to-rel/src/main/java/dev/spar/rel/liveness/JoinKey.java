package dev.spar.rel.liveness;

import dev.spar.core.data.Shape;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Traits;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Keep;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.Switch;
import dev.spar.core.join.TableJoin;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.SequenceSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One equality on which a join matches its first input, which streams, with another, which is held.
 *
 * @param streamedField the field of the first input that {@code streamed} merely reads, or null
 * @param dropsStreamed whether a streamed row that matches nothing gives nothing
 * @param dropsHeld likewise for a held row
 */
public record JoinKey(
    MemberExpr streamed,
    @Nullable String streamedField,
    int input,
    MemberExpr held,
    boolean dropsStreamed,
    boolean dropsHeld) {
  /** Those of a node whose keys depend on nothing but their own rows. */
  public static List<JoinKey> of(Plan.Combine node) {
    List<JoinKey> keys = new ArrayList<>();
    Plan first =
        node.inputs().isEmpty() || !ExprAnalysis.areMovable(node.expressions())
            ? null
            : node.inputs().get(0);
    if (first != null && node.combination() instanceof TableJoin join) {
      TableJoin.Kind kind = join.kind();
      for (TableJoin.Key key : join.keys()) {
        keys.add(
            new JoinKey(
                key.streamed(),
                fieldOf(key.streamed(), first),
                1,
                key.indexed(),
                kind == TableJoin.Kind.INNER
                    || kind == TableJoin.Kind.SEMI
                    || kind == TableJoin.Kind.RIGHT,
                kind != TableJoin.Kind.RIGHT && kind != TableJoin.Kind.FULL));
      }
    } else if (first != null && node.combination() instanceof HashJoin join) {
      for (int input = 1; input < join.keys().size(); input++) {
        for (int part = 0; part < join.keys().get(input).size(); part++) {
          MemberExpr streamed = join.keys().get(0).get(part);
          keys.add(
              new JoinKey(
                  streamed,
                  fieldOf(streamed, first),
                  input,
                  join.keys().get(input).get(part),
                  join.kind() == MergeJoin.Kind.INNER || join.kind() == MergeJoin.Kind.MATCHED,
                  join.kind() != MergeJoin.Kind.FULL));
        }
      }
    } else if (first != null && node.combination() instanceof LookupJoin join) {
      addLookups(join, node.inputs(), keys);
    }
    return keys;
  }

  private static void addLookups(LookupJoin join, List<Plan> inputs, List<JoinKey> keys) {
    Set<String> changed = new HashSet<>();
    for (int input = 1; input < inputs.size(); input++) {
      Context caller = LookupJoin.dimensionsOf(join.step()).get(input - 1).caller();
      List<MemberExpr> held =
          join.keysOf(input).isEmpty() ? keyOf(inputs.get(input), caller) : join.keysOf(input);
      List<MemberExpr> streamed =
          join.step() instanceof Switch switching
              ? List.of(MemberExpr.field(switching.links().get(input - 1).field().name(), caller))
              : ((Lookup) join.step()).sections().get(input - 1).keys();
      // A record that switch@1 invents has the fields of the dimension's first member.
      boolean dropsHeld =
          !join.keysOf(input).isEmpty()
              && !(join.step() instanceof Switch switching && switching.invents());
      boolean plain =
          streamed.size() == held.size()
              && ExprAnalysis.areMovable(held)
              && !join.step().traits().has(Traits.Flag.NUMBERED_FIELD)
              && Collections.disjoint(changed, Loops.traitsOf(streamed).names());
      for (int part = 0; plain && part < held.size(); part++) {
        keys.add(
            new JoinKey(
                streamed.get(part),
                fieldOf(streamed.get(part), inputs.get(0)),
                input,
                held.get(part),
                join.keep() == Keep.MATCHED,
                dropsHeld));
      }
      changed.addAll(join.fieldsSetBy(input));
    }
  }

  /** The key fields of a table in memory; none if a time chooses among its versions. */
  private static List<MemberExpr> keyOf(Plan dimension, Context caller) {
    Shape shape =
        dimension instanceof Plan.Scan scan && scan.source() instanceof SequenceSource held
            ? held.members().shape()
            : null;
    return shape == null || shape.hasTimeKey()
        ? List.of()
        : Arrays.stream(shape.key())
            .mapToObj(field -> MemberExpr.field(shape.name(field), caller))
            .toList();
  }

  /** The field of a plan's members that an expression merely reads, or null. */
  public static @Nullable String fieldOf(MemberExpr value, Plan input) {
    // SQL's expressions name a field outright. A bare name may mean that of an outer loop.
    return value.traits().has(Traits.Flag.NUMBERED_FIELD)
        ? null
        : ExprAnalysis.fieldOf(
            value,
            value.expr() instanceof Current
                ? List.copyOf(value.traits().names())
                : PlanFields.of(input));
  }
}
