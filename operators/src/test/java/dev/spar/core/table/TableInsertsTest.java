package dev.spar.core.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import org.junit.jupiter.api.Test;

class TableInsertsTest {
  @Test
  void endlessInsertAndDeleteKeepsFewRows() {
    Seq table = Seq.table(new Store(Shape.of("id")));
    for (int id = 0; id < 100_000; id++) {
      TableInserts.insert(table, table.size(), id);
      if (table.size() > 100) {
        table.remove(0);
      }
    }
    for (int i = 0; i < 100; i++) {
      Rec record = (Rec) table.get(i);
      assertThat(record.get(0)).isEqualTo(99_900 + i);
      assertThat(record.store().size()).isLessThanOrEqualTo(4096);
    }
  }

  @Test
  void tableThatOnlyGrowsStaysInOneStore() {
    Store home = new Store(Shape.of("id"));
    Seq table = Seq.table(home);
    for (int id = 0; id < 10_000; id++) {
      TableInserts.insert(table, table.size(), id);
    }
    assertThat(table.column().store()).isSameAs(home);
  }
}
