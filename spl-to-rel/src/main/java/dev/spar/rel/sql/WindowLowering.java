package dev.spar.rel.sql;

import java.util.ArrayList;
import java.util.Arrays;
import dev.spar.core.sort.Direction;
import dev.spar.core.window.Frame;
import java.util.HashSet;
import java.util.stream.IntStream;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.calcite.rel.logical.LogicalProject;
import java.util.Map;
import dev.spar.core.loop.MemberExpr;
import org.jspecify.annotations.Nullable;
import dev.spar.core.plan.Plan;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import java.util.Set;
import dev.spar.core.data.Shape;
import dev.spar.core.sort.SortKey;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import java.util.stream.Stream;
import dev.spar.core.window.WindowCall;
import dev.spar.core.window.Windowed;

/** A projection with window functions as {@link Windowed} steps, one for each way of sorting. */
final class WindowLowering {
  private record Sorting(List<RexNode> partition, List<RexFieldCollation> order) {}

  private final Lowering lowering;
  private final LogicalProject project;

  WindowLowering(Lowering lowering, LogicalProject project) {
    this.lowering = lowering;
    this.project = project;
  }

  /** Null if it needs Calcite's operator. */
  @Nullable Relation lower(Use[] uses) {
    int width = project.getInput().getRowType().getFieldCount();
    List<RexOver> windows = new ArrayList<>();
    RexShuttle extractor =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            if (!windows.contains(over)) {
              windows.add(over);
            }
            return new RexInputRef(width + windows.indexOf(over), over.getType());
          }
        };
    List<RexNode> values = new ArrayList<>(project.getProjects());
    Use[] inputUses = Use.all(project.getInput(), Use.NONE);
    for (int i = 0; i < uses.length; i++) {
      uses[i].addTo(inputUses, values.get(i));
      values.set(i, uses[i] == Use.NONE ? values.get(i) : values.get(i).accept(extractor));
    }
    if (!windows.stream().allMatch(WindowLowering::isKnown)) {
      return null;
    }
    Relation input = lowering.lower(project.getInput(), inputUses);
    List<String> fields = new ArrayList<>(input.fields());
    windows.forEach(over -> fields.add("window " + (fields.size() + 1)));
    List<String> names = unique(fields, width);
    Set<String> copied = new LinkedHashSet<>();
    IntStream.range(0, width).filter(i -> inputUses[i] != Use.NONE).forEach(i -> copied.add(names.get(i)));

    RexTranslator translator = lowering.over(input);
    Map<Sorting, List<WindowCall>> bySorting = new LinkedHashMap<>();
    for (int i = 0; i < windows.size(); i++) {
      RexWindow window = windows.get(i).getWindow();
      bySorting
          .computeIfAbsent(new Sorting(window.partitionKeys, window.orderKeys), absent -> new ArrayList<>())
          .add(call(windows.get(i), names.get(width + i), translator));
    }
    Plan plan = input.plan();
    for (Map.Entry<Sorting, List<WindowCall>> entry : bySorting.entrySet()) {
      List<MemberExpr> partition = entry.getKey().partition.stream().map(translator::member).toList();
      List<SortKey> order = entry.getKey().order.stream().map(key -> sortKey(key, translator)).toList();
      plan = lowering.then(plan, new Windowed(partition, order, entry.getValue(), Shape.of(List.copyOf(copied))));
      entry.getValue().forEach(call -> copied.add(call.name()));
    }
    return lowering.computed(new Relation(plan, names), values, uses, Lowering.namesOf(project));
  }

  /** The first names stay as they are, even if they repeat; the others differ from all. */
  private static List<String> unique(List<String> fields, int kept) {
    List<String> names = new ArrayList<>(fields.subList(0, kept));
    Set<String> used = new HashSet<>(names);
    for (String name : fields.subList(kept, fields.size())) {
      names.add(SqlValidatorUtil.uniquify(name, used, SqlValidatorUtil.EXPR_SUGGESTER));
    }
    return names;
  }

  private static boolean isKnown(RexOver over) {
    RexWindow window = over.getWindow();
    return Arrays.stream(WindowCall.Kind.values()).anyMatch(kind -> kind.name().equals(over.getKind().name()))
        && !over.isDistinct()
        && !over.ignoreNulls()
        && !(over.isA(SqlKind.COUNT) && over.getOperands().size() > 1)
        && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER
        && Stream.of(window.getLowerBound(), window.getUpperBound())
            .allMatch(bound -> bound.getOffset() == null || (window.isRows() && bound.getOffset() instanceof RexLiteral));
  }

  private static WindowCall call(RexOver over, String name, RexTranslator translator) {
    RexWindow window = over.getWindow();
    return new WindowCall(
        WindowCall.Kind.valueOf(over.getKind().name()),
        over.getOperands().stream().map(translator::member).toList(),
        new Frame(!window.isRows(), offset(window.getLowerBound()), offset(window.getUpperBound())),
        name);
  }

  private static long offset(RexWindowBound bound) {
    long rows =
        bound.getOffset() instanceof RexLiteral literal && SqlTypes.valueOf(literal) instanceof Number number
            ? Math.min(number.longValue(), Frame.UNBOUNDED)
            : bound.isUnbounded() ? Frame.UNBOUNDED : 0;
    return bound.isPreceding() ? -rows : rows;
  }

  private static SortKey sortKey(RexFieldCollation key, RexTranslator translator) {
    boolean descends = key.getDirection().isDescending();
    boolean nullsLast =
        switch (key.getNullDirection()) {
          case FIRST -> false;
          case LAST -> true;
          case UNSPECIFIED -> !descends; // Calcite leaves out what is its own default.
        };
    return new SortKey(translator.member(key.left), Direction.of(descends, nullsLast), false);
  }
}
