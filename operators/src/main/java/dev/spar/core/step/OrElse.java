package dev.spar.core.step;

/** The input, or else a copy of a table if the input has no members. */
public record OrElse(Seq table) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    Pull<Batch> batches = run.read(input, batch -> batch.size() == 0 ? null : batch);
    return new Operator() {
      private boolean begun;

      @Override
      public @Nullable Task next() {
        Batch batch = batches.next();
        if (batch == null && !begun) {
          Shape shape = Objects.requireNonNull(table.shape());
          batch = Batch.of(run.table(shape, Columns.fields(table.column(), shape), table.size()));
        }
        begun = true;
        return batch;
      }

      @Override
      public void close() {
        begun = true;
        batches.close();
      }
    };
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return table.isEmpty() ? "or an empty table" : "or the result for no rows";
  }
}
