package dev.spar.core.join;

import dev.spar.core.data.Store;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Collector;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.FirstKind;
import dev.spar.core.step.MemberwiseStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code P.join}: copies of the records, with fields that are computed on their matches in some
 * dimensions. With no such fields, {@code @i} and {@code @d} pass on the members themselves.
 *
 * @param original the field that refers to the member, in place of copies of its fields
 * @param copied which of the member's fields to copy, where no later step reads the others
 */
public record Lookup(
    List<Section> sections, Keep keep, @Nullable String original, @Nullable Set<String> copied)
    implements MemberwiseStep {
  /**
   * @param keys evaluated on the member, and the fields that earlier sections gave it
   * @param fields evaluated on its match, with the member behind that
   */
  public record Section(List<MemberExpr> keys, Dimension dimension, List<NamedExpr> fields) {
    @Override
    public String toString() {
      return keys + " -> " + dimension + (fields.isEmpty() ? "" : " adding " + fields);
    }
  }

  /** Whether it makes no records. */
  public boolean onlyFilters() {
    return keep != Keep.ALL
        && original == null
        && sections.stream().allMatch(section -> section.fields.isEmpty());
  }

  @Override
  public Origin origin() {
    return onlyFilters() ? Origin.INPUT : Origin.NEW;
  }

  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(
        input,
        () -> {
          List<Dimension.Finder> finders = new ArrayList<>(sections.size());
          boolean readsFiles = false;
          for (Section section : sections) {
            finders.add(section.dimension.open(run));
            readsFiles |= section.dimension instanceof FileDimension;
          }
          FirstKind first = new FirstKind(readsFiles ? inLargeBatches(input, finders, run) : input);
          return Loops.map(
              first,
              run,
              readsFiles ? traits().and(Traits.of(Traits.Flag.STATE)) : traits(),
              batch ->
                  Batch.ofNullable(
                      new LookupBatch(this, batch, first.shape(), run).result(finders)));
        });
  }

  /**
   * A file may be read once for each batch, so batches are large, but leave room for their matches.
   */
  private static Operator inLargeBatches(
      Operator input, List<Dimension.Finder> finders, Execution run) {
    long budget = run.job().memory().limit() / 8;
    Pull<Batch> batches = run.read(input);
    return Operators.of(
        () -> {
          Collector block = new Collector(run);
          long bytes = 0;
          for (Batch batch; bytes <= budget && (batch = batches.next()) != null; ) {
            block.add(batch);
            Store store = batch.members().column().store();
            long each = store == null ? 0 : store.bytes() / Math.max(1, store.size());
            bytes += (each + LookupBatch.BYTES_A_MATCH) * batch.size();
          }
          return Batch.ofNullable(block.finish(run));
        },
        () -> {
          finders.forEach(Dimension.Finder::close);
          batches.close();
        });
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>();
    for (Section section : sections) {
      all.addAll(section.keys);
      all.addAll(NamedExpr.values(section.fields));
    }
    return all;
  }

  /** A field's expression runs in a loop over the dimension, but carries its state along. */
  @Override
  public Traits traits() {
    Traits all = Traits.NONE;
    for (Section section : sections) {
      Traits fields = Loops.traitsOf(NamedExpr.values(section.fields));
      all =
          all.and(Loops.traitsOf(section.keys))
              .and(Loops.traitsOf(section.dimension.keys()).outsideItsLoop(false))
              .and(fields.outsideItsLoop(true))
              .and(fields.has(Traits.Flag.STATE) ? Traits.of(Traits.Flag.STATE) : Traits.NONE);
    }
    return original == null ? all : all.and(Traits.of(Traits.Flag.MEMBER));
  }

  @Override
  public boolean isPure() {
    return traits().isPure();
  }

  @Override
  public String toString() {
    return sections.stream()
        .map(Section::toString)
        .collect(Collectors.joining("; ", "join" + keep.option() + "(", ")"));
  }
}
