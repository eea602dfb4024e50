package dev.spar.s3;

import dev.spar.adapters.file.Storage;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;

/** Plugs S3 in. The SDK is loaded only when a name needs it. */
public final class S3Provider implements Storage.Provider {
  @Override
  public String scheme() {
    return "s3";
  }

  @Override
  public Storage of(Job job, String name) {
    job.access().require(AccessPolicy.Permission.OBJECT_STORAGE);
    ObjectName.of(name);
    return job.service(S3Storage.class, () -> new S3Storage(job));
  }
}
