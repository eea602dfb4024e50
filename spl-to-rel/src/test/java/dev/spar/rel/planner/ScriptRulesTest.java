package dev.spar.rel.planner;

import static dev.spar.core.error.Location.NOWHERE;
import static dev.spar.rel.planner.Fixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.aggregate.Sum;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Variable;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.SplFunction;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Total;
import dev.spar.core.join.CrossJoin;
import dev.spar.core.join.HashJoin;
import dev.spar.core.join.Keep;
import dev.spar.core.join.Lookup;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.join.TableDimension;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.SortKeys;
import dev.spar.core.source.Source;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Each rule on a script's nodes, where it fires and where it must not. The result never changes.
 */
class ScriptRulesTest {
  private final Fixture fixture = new Fixture();
  private final Plan facts = Fixture.table("facts", 600, "id", "m7", "m50");
  private final Plan names = Fixture.table("names", 50, "id", "m5");

  @Test
  void sourceTakesOverAPureStepThatItAccepts() {
    Source taker = new Taker(((Plan.Scan) facts).source());
    assertThat(plan(new Plan.Scan(taker, NOWHERE), new Take(600))).doesNotContain("Limit");
  }

  @Test
  void sourceLeavesAStepThatItDeclines() {
    assertThat(plan(new Plan.Scan(new Taker(((Plan.Scan) facts).source()), NOWHERE), new Take(2)))
        .contains("Limit");
  }

  @Test
  void filterIsTestedBeforeASort() {
    assertThat(plan(facts, sort("m7"), below("m50", 3)))
        .contains("sort(m7) Filter early select(m50<3)");
  }

  @Test
  void filterOnPositionsStaysAfterASort() {
    assertThat(plan(facts, sort("m7"), new Select(less(Current.position(text("#")), 3))))
        .doesNotContain("early");
  }

  @Test
  void filterIsTestedBeforeACopyWhoseEmptinessIsUnseen() {
    assertThat(plan(facts, derive(), below("m50", 3), sum("copy")))
        .contains("early select(m50<3) Scan facts");
  }

  @Test
  void filterStaysAfterACopyThatWouldGiveNull() {
    assertThat(plan(facts, derive(), below("m50", 0))).doesNotContain("early");
  }

  @Test
  void filterMovesIntoTheSideOfAJoinThatItReads() {
    assertThat(plan(join(MergeJoin.Kind.INNER), onName()))
        .contains("early select(n.m5<2) Scan names");
  }

  @Test
  void filterStaysOutOfTheSideThatALeftJoinPads() {
    assertThat(plan(join(MergeJoin.Kind.LEFT), onName())).doesNotContain("early");
  }

  @Test
  void equalityAfterACrossJoinIsRepeatedInIt() {
    assertThat(plan(product(false), onBoth())).contains("n where");
  }

  @Test
  void equalityStaysOutOfACrossJoinThatKeepsMisses() {
    assertThat(plan(product(true), onBoth())).doesNotContain("where");
  }

  @Test
  void comparisonWithAConstantGoesIntoTheSecondOperand() {
    assertThat(plan(product(false), onOne("n"))).contains("n where");
  }

  @Test
  void comparisonThatMightFailStaysOutOfTheFirstOperand() {
    assertThat(plan(product(false), onOne("f"))).doesNotContain("where");
  }

  @Test
  void firstMembersOfASortAreATop() {
    assertThat(plan(facts, sort("m7"), new Take(3))).contains("Top first 3").doesNotContain("Sort");
  }

  @Test
  void lastMembersOfASortAreNot() {
    assertThat(plan(facts, sort("m7"), new Take(-3))).doesNotContain("Top");
  }

  @Test
  void valuesOfGroupsAreSpreadAtOnce() {
    assertThat(plan(facts, group(), new Evaluate(inGroup(below("id", 30))), spread()))
        .doesNotContain("Project");
  }

  @Test
  void valuesOfOtherMembersAreNot() {
    assertThat(plan(facts, new Evaluate(fixture.field("id")), spread())).contains("Project");
  }

  @Test
  void topOfEachGroupThinsTheInput() {
    assertThat(plan(facts, group(), new Flatten(inGroup(sort("m50"), new Take(2)))))
        .contains("first 2 of each group");
  }

  @Test
  void bottomOfEachGroupDoesNot() {
    assertThat(plan(facts, group(), new Flatten(inGroup(sort("m50"), new Take(-2)))))
        .doesNotContain("of each group");
  }

  @Test
  void recordsOfAllGroupsAreMadeInOnePass() {
    assertThat(plan(facts, group(), new Flatten(inGroup(derive())))).contains("in each group");
  }

  @Test
  void recordsThatMayBeDroppedAreNot() {
    assertThat(
            plan(facts, group(), new Flatten(inGroup(new Project(derive().fields(), true, true)))))
        .doesNotContain("in each group");
  }

  @Test
  void groupsThatAreOnlySummedAreNotBuilt() {
    assertThat(plan(facts, group(), summary(sum("id"))))
        .contains("Aggregate groups(m7")
        .doesNotContain("Group ");
  }

  @Test
  void groupsWhosePositionsAreSummedAreBuilt() {
    assertThat(
            plan(
                facts,
                group(),
                summary(new Total(new Sum(fixture.loop(Current.position(text("#"))))))))
        .doesNotContain("Aggregate");
  }

  @Test
  void groupsOfSortedMembersAreRuns() {
    assertThat(plan(facts, sort("m7"), group())).contains("OrderedGroup");
  }

  @Test
  void groupsByAnotherKeyAreNot() {
    assertThat(plan(facts, sort("m50"), group())).doesNotContain("OrderedGroup");
  }

  @Test
  void keysOfADimensionFilterTheStreamBelowAGrouping() {
    assertThat(plan(lookup(Keep.MATCHED))).contains("m50 among the join's id Scan facts");
  }

  @Test
  void keysOfADimensionLeaveAStreamThatKeepsItsMisses() {
    assertThat(plan(lookup(Keep.ALL))).doesNotContain("among");
  }

  @Test
  void smallStreamFiltersALargeDimension() {
    assertThat(plan(lookup(names, Fixture.table("large", 60_000, "id", "m7"), "m5", Keep.ALL)))
        .contains("id among the join's m5 Scan large, fields id");
  }

  @Test
  void estimatesComeFromASample() {
    plan(facts, below("m50", 10));
    assertThat(fixture.plansWithEstimates()).contains("select(m50<10)  (rows: about 122)");
  }

  private String plan(Plan source, Step... steps) {
    Plan plan = source;
    for (Step step : steps) {
      plan = plan.then(step, NOWHERE);
    }
    Execution run = new Execution(fixture.context.job());
    String written = Fixture.shown(run.collect(Plans.open(plan, run)));
    Plan optimised = Plans.optimised(plan, fixture.context, true);
    assertThat(Fixture.shown(run.collect(Plans.open(optimised, run)))).isEqualTo(written);
    return fixture.plans();
  }

  private MemberExpr less(Expr value, int limit) {
    return fixture.loop(
        new Comparison(
            text(value + "<" + limit), Comparison.Kind.LESS, value, new Constant(NOWHERE, limit)));
  }

  private Select below(String field, int limit) {
    return new Select(less(fixture.field(field).expr(), limit));
  }

  private Select onName() {
    return new Select(less(new Dot(text("n.m5"), fixture.field("n").expr(), Field.named("m5")), 2));
  }

  private Sort sort(String field) {
    return new Sort(SortKeys.of(List.of(fixture.field(field)), false, false), false);
  }

  private Total sum(String field) {
    return new Total(new Sum(fixture.field(field)));
  }

  private Project derive() {
    return new Project(
        List.of(new NamedExpr(fixture.field("id"), FieldName.of("copy"))), true, false);
  }

  private Project summary(Step total) {
    return new Project(List.of(new NamedExpr(inGroup(total), FieldName.of("total"))), false, false);
  }

  private Flatten spread() {
    return new Flatten(MemberExpr.member(fixture.context));
  }

  private Grouping by(String field) {
    return Grouping.by(List.of(fixture.field(field)), Grouping.Kind.SORTED, false);
  }

  private Group group() {
    return new Group(by("m7"), Group.Yield.GROUPS, false, false);
  }

  private Plan join(MergeJoin.Kind kind) {
    List<List<MemberExpr>> keys =
        List.of(List.of(fixture.field("m50")), List.of(fixture.field("id")));
    return new Plan.Combine(
        List.of(facts, names), new HashJoin(List.of("f", "n"), keys, kind), NOWHERE);
  }

  private Plan product(boolean keepsUnmatched) {
    List<CrossJoin.Operand> operands =
        List.of(new CrossJoin.Operand("f", null), new CrossJoin.Operand("n", null));
    return new Plan.Combine(
        List.of(facts, names), new CrossJoin(operands, keepsUnmatched), NOWHERE);
  }

  private Select onOne(String operand) {
    Name member = new Name(text(operand), new Variable(operand, 0));
    Expr id = new Dot(text(operand + ".id"), member, Field.named("id"));
    Expr limit = new Constant(text("3"), 3);
    return new Select(
        fixture.loop(new Comparison(text(operand + ".id<3"), Comparison.Kind.LESS, id, limit)));
  }

  private Select onBoth() {
    Expr own = new Dot(text("n.id"), new Name(text("n"), new Variable("n", 0)), Field.named("id"));
    Expr other =
        new Dot(text("f.m7"), new Name(text("f"), new Variable("f", 1)), Field.named("m7"));
    return new Select(
        fixture.loop(new Comparison(text("n.id==f.m7"), Comparison.Kind.EQUAL, own, other)));
  }

  private Plan lookup(Keep keep) {
    return lookup(
        facts.then(new Groups(by("m50"), List.of(), GroupLayout.USUAL), NOWHERE),
        names.then(below("m5", 1), NOWHERE),
        "m50",
        keep);
  }

  private Plan lookup(Plan stream, Plan dimension, String key, Keep keep) {
    TableDimension byId =
        new TableDimension(Seq.empty(), List.of(fixture.field("id")), fixture.context);
    Lookup step =
        new Lookup(
            List.of(new Lookup.Section(List.of(fixture.field(key)), byId, derive().fields())),
            keep,
            null,
            null);
    return new Plan.Combine(List.of(stream, dimension), new LookupJoin(step), NOWHERE);
  }

  /** A chain of calls on {@code ~} that makes these steps. */
  private MemberExpr inGroup(Step... steps) {
    Method method =
        Arrays.stream(Functions.class.getMethods())
            .filter(each -> each.getName().equals("given"))
            .findFirst()
            .orElseThrow();
    Expr chain = Current.member(text("~"));
    for (Step step : steps) {
      Invocation form =
          new Invocation(
              "given",
              method,
              method.getAnnotation(SplFunction.class),
              null,
              List.of(new Argument.Fixed(step)));
      chain =
          new MemberCall(
              text(chain + "." + step),
              NOWHERE,
              chain,
              List.of(form),
              value -> SplException.badArgument("no group"));
    }
    return fixture.loop(chain);
  }

  /** The library lies above this module. */
  public static final class Functions {
    private Functions() {}

    @SplFunction(form = "A.given(step)", doc = "The step that it is given.")
    public static Step given(Step step) {
      return step;
    }
  }

  /** Takes over a limit that drops nothing. */
  private record Taker(Source rows) implements Source {
    @Override
    public Source absorbing(Step step, Context context, boolean variablesAreFixed) {
      return step instanceof Take take && take.count() >= estimatedRows() ? rows : null;
    }

    @Override
    public Operator scan(Execution run) {
      return rows.scan(run);
    }

    @Override
    public String describe() {
      return "taker";
    }

    @Override
    public long estimatedRows() {
      return rows.estimatedRows();
    }

    @Override
    public List<String> fields() {
      return rows.fields();
    }
  }
}
