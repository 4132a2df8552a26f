//! The `[api]` table.

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Api {
    /// Pathspecs of the public headers.
    pub headers: Vec<String>,
    /// Patterns for namespaces that are private, as `detail` and `internal` always are.
    pub private_namespaces: Vec<String>,
    /// Patterns for symbols that are private wherever they are declared.
    pub private_names: Vec<String>,
    /// Patterns for symbols and namespaces that are public, though their names look private.
    pub public_names: Vec<String>,
    /// Patterns for the names whose breaks are known and wanted.
    pub accept: Vec<String>,
}
