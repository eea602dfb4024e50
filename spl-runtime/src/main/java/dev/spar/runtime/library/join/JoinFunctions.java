package dev.spar.runtime.library.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Effects;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.join.CrossJoin;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Keep;
import dev.spar.core.join.MemberValue;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.MergeJoin.Kind;
import dev.spar.core.join.PositionJoin;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.step.Combination;
import dev.spar.core.stream.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins whose records have a field for each operand, which holds that operand's member. */
public final class JoinFunctions {
  private JoinFunctions() {}

  /** The members are an expression because its text is the default name. */
  public record Operand(Expr members, @Nullable FieldName name, List<MemberExpr> keys) {}

  public record Kinds(
      @Option(letter = '1', doc = "A left join: every member of the first operand appears.")
          boolean left,
      @Option(letter = 'f', doc = "A full join: every member of any operand appears.") boolean full,
      @Option(letter = 'i', doc = "Give the first operand's members that match in every other.")
          boolean matched,
      @Option(letter = 'd', doc = "Give those that match in none.") boolean unmatched) {
    Kind kind() {
      return switch (Keep.of(matched, unmatched)) {
        case MATCHED -> Kind.MATCHED;
        case UNMATCHED -> Kind.UNMATCHED;
        case ALL -> left ? Kind.LEFT : full ? Kind.FULL : Kind.INNER;
      };
    }
  }

  @SplFunction(
      form = "join(members:name, keys, ...; ...)",
      doc =
          "A table with a record for each combination of members whose keys are equal. Without"
              + " keys, members are matched on ~.v().",
      records = SplFunction.Records.JOINS)
  @Example(spl = "join([1,2]:a;[2,3]:b)", gives = "[{a:2, b:2}]")
  public static Object join(
      List<Operand> operands,
      Kinds kinds,
      @Option(letter = 'm', doc = "The operands ascend by their keys: merge them.") boolean merges,
      @Option(letter = 'p', doc = "Pair the members by position.") boolean byPosition,
      @Option(letter = 'x', doc = "Spread operands that are themselves joins.") boolean spreads,
      Location location,
      Context context) {
    if (operands.size() < 2) {
      throw SplException.badArgument("join needs two or more sequences, separated by semicolons");
    }
    boolean keyed = operands.stream().noneMatch(operand -> operand.keys.isEmpty());
    boolean fuses = keyed && !spreads && operands.stream().allMatch(JoinFunctions::isPure);
    List<Plan> inputs = new ArrayList<>();
    List<Seq> sequences = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Operand operand : operands) {
      Seq members = fuses ? Seq.empty() : JoinInputs.sequence(operand.members, context);
      sequences.add(members);
      inputs.add(fuses ? JoinInputs.plan(operand.members, context) : Plan.of(members));
      names.add(operand.name != null ? operand.name.name() : operand.members.toString());
    }
    Kind kind = kinds.kind();
    Combination join;
    if (byPosition) {
      join = new PositionJoin(names, kind == Kind.LEFT || kind == Kind.FULL ? kind : Kind.INNER);
    } else {
      List<List<MemberExpr>> keys = keysOf(operands, sequences, kind, context);
      join = merges ? merge(names, keys, kind) : new HashJoin(names, keys, kind);
    }
    Plan plan = new Plan.Combine(inputs, join, location);
    boolean wraps = kind != Kind.MATCHED && kind != Kind.UNMATCHED;
    return spreads && wraps ? spread(plan, sequences, names, context) : plan;
  }

  private static boolean isPure(Operand operand) {
    return Effects.changesNothing(operand.members) && Loops.arePure(operand.keys);
  }

  private static List<List<MemberExpr>> keysOf(
      List<Operand> operands, List<Seq> sequences, Kind kind, Context context) {
    if (operands.stream().allMatch(operand -> operand.keys.isEmpty())) {
      return MemberValue.ofEach(sequences, context);
    }
    List<List<MemberExpr>> keys = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      List<MemberExpr> given = operands.get(i).keys;
      keys.add(given.isEmpty() ? List.of(MemberValue.of(sequences.get(i), context)) : given);
      int most = keys.get(kind == Kind.FULL ? Math.max(0, i - 1) : 0).size();
      if (keys.get(i).size() > most) {
        throw SplException.badArgument("an operand of join has more keys than one before it");
      }
    }
    return keys;
  }

  private static Combination merge(List<String> names, List<List<MemberExpr>> keys, Kind kind) {
    return new MergeJoin(
        IntStream.range(0, names.size())
            .mapToObj(i -> new MergeJoin.Side(names.get(i), keys.get(i)))
            .toList(),
        kind);
  }

  /** The join's result, with the fields of each operand that holds only records in its place. */
  private static Seq spread(Plan join, List<Seq> operands, List<String> names, Context context) {
    Column rows = JoinInputs.sequence(Plans.run(join, context)).column();
    List<String> fields = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Column members = Columns.field(rows, i);
      Shape shape = operands.get(i).shape();
      if (shape != null && holdsOnlyRecords(operands.get(i), shape)) {
        fields.addAll(shape.names());
        columns.addAll(List.of(Columns.fields(members, shape)));
      } else {
        fields.add(names.get(i));
        columns.add(members);
      }
    }
    return Seq.table(Shape.of(fields), columns.toArray(new Column[0]), rows.size());
  }

  private static boolean holdsOnlyRecords(Seq records, Shape shape) {
    boolean any = false;
    for (Column field : Columns.fields(records.column(), shape)) {
      for (int i = 0; i < field.size(); i++) {
        if (!field.isNull(i) && !(field.get(i) instanceof Rec)) {
          return false;
        }
        any |= !field.isNull(i);
      }
    }
    return any;
  }

  public record Factor(
      @Nullable Object members, @Nullable FieldName name, @Nullable MemberExpr condition) {}

  @SplFunction(
      form = "xjoin(members:name, condition; ...)",
      doc =
          "A table with a record for every combination of members. A condition filters its operand,"
              + " and sees the earlier ones under their names.")
  @Example(spl = "xjoin([1,2]:a;[1,2]:b,~>a)", gives = "[{a:1, b:2}]")
  public static Plan xjoin(
      List<Factor> factors,
      @Option(letter = '1', doc = "Keep a row that finds no member, with null.") boolean left,
      Location location) {
    return product(factors, members -> Plan.of(JoinInputs.sequence(members)), left, location);
  }

  @SplFunction(
      form = "xjoinx(members:name, condition; ...)",
      doc = "As xjoin, for cursors, giving a cursor. All but the first are held in memory.",
      pure = false)
  @Example(spl = "xjoinx([1].cursor():a;[2].cursor():b).fetch()", gives = "[{a:1, b:2}]")
  public static Cursor xjoinx(
      List<Factor> factors,
      @Option(letter = '1', doc = "Keep a row that finds no member, with null.") boolean left,
      Location location,
      Context context) {
    Context frozen = context.frozen();
    List<Factor> later = new ArrayList<>();
    for (Factor factor : factors) {
      MemberExpr condition = factor.condition;
      later.add(
          condition == null
              ? factor
              : new Factor(factor.members, factor.name, new LoopSite(condition.expr()).in(frozen)));
    }
    return new Cursor(product(later, JoinInputs::stream, left, location), frozen);
  }

  private static Plan product(
      List<Factor> factors,
      Function<@Nullable Object, Plan> plans,
      boolean left,
      Location location) {
    if (factors.isEmpty()) {
      throw SplException.badArgument("there is nothing to join");
    }
    List<Plan> inputs = new ArrayList<>();
    List<CrossJoin.Operand> operands = new ArrayList<>();
    for (Factor factor : factors) {
      inputs.add(plans.apply(factor.members));
      String name = factor.name != null ? factor.name.name() : "_" + inputs.size();
      operands.add(new CrossJoin.Operand(name, factor.condition));
    }
    return new Plan.Combine(inputs, new CrossJoin(operands, left), location);
  }
}
