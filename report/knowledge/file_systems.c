#include "report/knowledge/file_systems.h"

#include "report/base/text.h"

bool file_system_is_remote(const char *type)
{
    return type && text_matches_any("nfs nfs4 cifs smb3 lustre gpfs ceph beegfs wekafs panfs afs "
                                    "glusterfs 9p virtiofs drvfs vboxsf fuse fuse.*",
                                    type);
}
