package dev.spar.core.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Jobs;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GroupIdsTest {
  private static final int CUSTOMERS = 3000;
  private static final int BATCH_ROWS = 2000;

  /** Each name is in the pool twice, as it is after a join. */
  private static final Strings NAMES = names();

  /** What changes in the third of five batches. */
  enum Change {
    NOTHING,
    NAME,
    NULL_NAME,
    POOL,
    ID_TYPE
  }

  @ParameterizedTest
  @EnumSource(Change.class)
  void numbersGroupsAsHashingEveryKeyWould(Change change) {
    List<Column[]> batches = batches(change);
    List<Column[]> held = new ArrayList<>();
    MemberExpr key = MemberExpr.field("k", Jobs.context(Jobs.job(Map.of())));
    GroupIds ids =
        new GroupIds(
            Grouping.by(List.of(key, key), Grouping.Kind.FIRST_SEEN, false),
            at -> Columns.concat(held.stream().map(keys -> keys[at]).toList()));
    KeyTable plain = new KeyTable(2, true);
    for (Column[] keys : batches) {
      int known = ids.size();
      int[] groups = ids.add(keys, BATCH_ROWS, ParallelOwner.ALONE);
      assertThat(groups).isEqualTo(plain.add(keys, BATCH_ROWS));
      held.add(Columns.gather(keys, ids.firstRows(groups, known)));
    }
    assertThat(ids.find(batches.get(2), BATCH_ROWS))
        .isEqualTo(plain.find(batches.get(2), BATCH_ROWS));
  }

  private static List<Column[]> batches(Change change) {
    Random random = new Random(1);
    List<Column[]> batches = new ArrayList<>();
    for (int batch = 0; batch < 5; batch++) {
      long[] customers = random.longs(BATCH_ROWS, 0, CUSTOMERS).toArray();
      int[] codes = new int[BATCH_ROWS];
      Arrays.setAll(codes, row -> (int) customers[row] + CUSTOMERS * random.nextInt(2));
      Change now = batch == 2 ? change : Change.NOTHING;
      for (int row = 1000; row < 1010 && (now == Change.NAME || now == Change.NULL_NAME); row++) {
        codes[row] = now == Change.NAME ? 7 : -1;
      }
      Column id = new WordColumn(Type.LONG, customers);
      batches.add(
          new Column[] {
            now == Change.ID_TYPE
                ? Columns.concat(id.slice(1, BATCH_ROWS), Column.repeat(Seq.empty(), 1))
                : id,
            new CodedColumn(
                now == Change.POOL ? names() : NAMES, codes, BATCH_ROWS, now == Change.NULL_NAME)
          });
    }
    return batches;
  }

  private static Strings names() {
    StringsBuilder names = new StringsBuilder(2 * CUSTOMERS, 0);
    for (int code = 0; code < 2 * CUSTOMERS; code++) {
      byte[] name = ("customer " + code % CUSTOMERS).getBytes(StandardCharsets.UTF_8);
      names.add(name, 0, name.length);
    }
    return names.build();
  }
}
