package dev.spar.core.exec;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers batches into one sequence, which is a table if they are all tables of one structure. */
public final class Collector {
  private static final long LEAST_BYTES_A_VALUE = 4;

  private final Execution run;
  private final List<Column> parts = new ArrayList<>(2);
  private @Nullable Store home;

  /**
   * The structure of the records that an empty result would have had, whose fields are null in its
   * groups.
   */
  private @Nullable Store kind;

  private boolean allTables = true;
  private boolean sawBatch;
  private long bytes;
  private @Nullable Seq source;
  private int scannedTo;

  public Collector(Execution run) {
    this.run = run;
  }

  public void add(Batch batch) {
    Store batchHome = batch.members().home();
    boolean counts = batch.size() > 0 || parts.isEmpty();
    if (counts && parts.isEmpty()) {
      home = batchHome;
      allTables = true;
      Store store = batch.size() == 0 && kind == null ? batch.members().column().store() : null;
      kind = store == null ? kind : withoutRows(store);
    }
    if (counts) {
      allTables &= batchHome != null && home != null && batchHome.shape().equals(home.shape());
    }
    source = !sawBatch || batch.members() == source ? batch.members() : null;
    scannedTo = batch.from() == scannedTo ? batch.to() : -1;
    sawBatch = true;
    if (batch.size() > 0) {
      parts.add(parts.isEmpty() ? batch.column() : held(batch.column()));
    }
  }

  /** The one sequence that the batches run through from end to end, if they do. */
  @Nullable Seq scanned() {
    return source != null && scannedTo == source.size() ? source : null;
  }

  private Column held(Column members) {
    Column kept = Materializer.isWasteful(members, run) ? run.keep(members) : members;
    Store store = kept.store();
    int fields = store != null && store.owner() == run ? store.shape().size() : 1;
    bytes += LEAST_BYTES_A_VALUE * fields * kept.size();
    run.job().memory().requireRoomFor(bytes);
    return kept;
  }

  /**
   * The sequence, or null if there was no batch. Members can be taken only once.
   *
   * @param heir who owns its new records from now on: null for the script
   */
  public @Nullable Seq finish(@Nullable Object heir) {
    if (parts.isEmpty()) {
      return !sawBatch
          ? null
          : home == null ? noMembers() : Seq.table(withoutRows(home).ownedBy(heir));
    }
    if (parts.size() > 1 && home != null && home.owner() == run) {
      home = withoutRows(home).ownedBy(heir); // Or it would keep the first part beside its copy.
    }
    Column members =
        parts.size() == 1
            ? Materializer.materialize(parts, run, heir)
            : Materializer.drain(parts, run, heir);
    Store store = members.store();
    return Seq.table(allTables ? (store != null ? store : home) : null, members);
  }

  private Seq noMembers() {
    return kind == null ? Seq.empty() : new Seq(CodedColumn.allOf(kind));
  }

  /** It keeps the types of the fields, which a JDBC client asks even of an empty result. */
  private static Store withoutRows(Store store) {
    Column[] fields = new Column[store.shape().size()];
    for (int i = 0; i < fields.length; i++) {
      Column field = store.column(i);
      fields[i] =
          field instanceof LogicalColumn
              ? field.gather(new int[0], 0)
              : Column.nulls(field.declaredType(), 0);
    }
    return new Store(store.shape(), fields, 0);
  }
}
