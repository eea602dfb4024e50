package dev.spar.ide.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueTableTest {
  private static ValueTable table(String script) {
    return ValueTable.of((List<?>) Spar.open().compile(script).call().value());
  }

  @Test
  void shortSequencesMakeAGrid() {
    ValueTable grid = table("=[[1,2,3],[4]]");
    assertThat(grid.columns()).containsExactly("1", "2", "3");
    assertThat(grid.at(0, 2)).isEqualTo(3);
    assertThat(grid.at(1, 2)).isEqualTo("");
  }

  @Test
  void groupsAreSummarisedAndHoldTheirRecords() {
    ValueTable groups = table("=to(6).new(~:id,~%2:odd).group(odd)");
    assertThat(ValueText.brief(groups.at(0, 0))).isEqualTo("3 records  {2, 0} …");
    assertThat(ValueTable.of((List<?>) groups.at(1, 0)).columns()).containsExactly("id", "odd");
  }

  @Test
  void recordsOfDifferentShapesAreNotPutUnderOneHeader() {
    assertThat(table("=[{a:1},{b:2}]").columns()).containsExactly("Member");
  }

  @Test
  void aCircleOfRecordsHasAShortText() {
    assertThat(ValueText.brief(table("=to(1).new(1:id,null:self).run(self=~)").at(0, 1)))
        .isEqualTo("{1, {…}}");
  }

  @Test
  void largeFloatsAreWrittenOut() {
    assertThat(ValueText.flat(12345678.25)).isEqualTo("12345678.25");
    assertThat(ValueText.flat(2e10)).isEqualTo("20000000000.0");
  }

  private static List<Integer> positions(Arrangement arrangement, ValueTable table) {
    ValueTable shown = arrangement.apply(table);
    return IntStream.range(0, shown.rows()).mapToObj(shown::position).toList();
  }

  @Test
  void rowsAreSortedWhateverTheyHold() {
    ValueTable table = table("=[10,\"a\",null,9.5,10,9007199254740993,9007199254740992]");
    Arrangement up = Arrangement.AS_IT_IS.toggled(0);
    assertThat(positions(up, table)).containsExactly(2, 3, 0, 4, 6, 5, 1);
    assertThat(positions(up.toggled(0), table)).containsExactly(1, 5, 6, 0, 4, 3, 2);
    assertThat(positions(up.toggled(0).toggled(0), table)).isSorted();
    assertThat(up.apply(table).pathTo(1, 0)).isEqualTo("4");
    assertThat(table.type(0)).isEqualTo("mixed");
  }

  @Test
  void rowsAreFilteredByTextOrByAComparison() {
    ValueTable table =
        table("=to(4).new(if(~>1,~*5):n,[\"Oak\",\"cloak\",\"7\",\"a>b\"](~):s,date(2024,1,~):d)");
    Map.of(
            "OAK", List.of(0, 1),
            "n>=15", List.of(2, 3),
            "n < 15", List.of(1),
            "n=null", List.of(0),
            "s==7", List.of(2),
            "s!=\"Oak\"", List.of(1, 2, 3),
            "d>2024-01-03", List.of(3),
            "a>b", List.of(3))
        .forEach(
            (filter, rows) ->
                assertThat(positions(Arrangement.AS_IT_IS.filtered(filter), table))
                    .as(filter)
                    .isEqualTo(rows));
    assertThat(IntStream.range(0, 3).mapToObj(table::type))
        .containsExactly("long", "string", "date");
  }

  @Test
  void aSwitchedFieldLeadsToTheFieldsOfItsRecords() {
    Object orders =
        Spar.open()
            .compile("=create(#id,city).record([2,\"x\"])\n=to(2).new(~:client).switch(client,A1)")
            .call()
            .value();
    assertThat(ValueTable.fieldsOf(orders, List.of("client"))).containsExactly("id", "city");
    assertThat(ValueTable.fieldsOf(orders, List.of("client", "city"))).isEmpty();
  }

  @Test
  void aChartFindsItsColumns() {
    ValueTable table = table("=to(3).new(date(2020,1,~):day,\"x\":name,~*2:low,if(~!=2,~*3):high)");
    ChartColumns all = ChartColumns.choose(table, List.of());
    assertThat(all.x()).isZero();
    assertThat(all.series()).containsExactly(2, 3);
    assertThat(all.read(3).series().get(1).values()).isEqualTo(Arrays.asList(3L, null, 9L));
    assertThat(ChartColumns.choose(table, List.of(3)).series()).containsExactly(3);
    assertThat(ChartColumns.choose(table, List.of(2, 3)).x()).isEqualTo(2);
    assertThat(ChartColumns.choose(table("=[5,6]"), List.of()).read(2).x().values())
        .isEqualTo(List.of(1, 2));
  }
}
