package dev.spar.adapters.table;

import dev.spar.adapters.table.Reported.Remark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/** Gathers the rows below a header that are no records: the first few of each kind, and a count. */
public final class SkippedRows implements Consumer<Skipped> {
  private static final int LISTED_OF_A_KIND = 5;

  private final List<Skipped> listed = new ArrayList<>();
  private final Map<String, Long> counts = new LinkedHashMap<>();

  @Override
  public void accept(Skipped row) {
    if (counts.merge(row.what(), 1L, Long::sum) <= LISTED_OF_A_KIND) {
      listed.add(row);
    }
  }

  /** The header and all that was skipped around it, from the top down. */
  public List<Remark> remarks(
      TableHeader header, boolean skipsUnits, LongUnaryOperator numberOfPlace) {
    List<Skipped> all = new ArrayList<>(header.skipped());
    RawRow units = skipsUnits ? header.units() : null;
    if (units != null) {
      all.add(new Skipped(units, "units"));
    }
    all.addAll(listed);
    List<Remark> remarks = new ArrayList<>();
    remarks.add(
        new Remark(
            numberOfPlace.applyAsLong(header.row().place()), "header", header.row().excerpt()));
    for (Skipped one : all) {
      remarks.add(
          new Remark(
              numberOfPlace.applyAsLong(one.row().place()),
              "skipped: " + one.what(),
              one.row().excerpt()));
    }
    remarks.sort(Comparator.comparingLong(remark -> Objects.requireNonNull(remark.row())));
    counts.forEach(
        (what, count) -> {
          if (count > LISTED_OF_A_KIND) {
            remarks.add(new Remark(null, "skipped: " + what, (count - LISTED_OF_A_KIND) + " more"));
          }
        });
    return remarks;
  }
}
